from pathlib import Path

import numpy as np
import pytest

import netcourse
from netcourse.io.writing import courses_table
from netcourse.models._example import knockdown_study


@pytest.fixture(scope="session")
def study():
    return knockdown_study().data


@pytest.fixture
def table(study):
    """The example in our layout, with a plain heading for time."""
    return courses_table(study).rename(columns={"time (h)": "time"})


@pytest.fixture
def read_text(tmp_path):
    def read(text, encoding="utf-8", name="data.csv", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return netcourse.read(tmp_path / name, **options)

    return read


@pytest.fixture(scope="session")
def assert_same():
    """Compares all that a method sees, exactly."""

    def compare(data, expected):
        data, expected = data.canonical(), expected.canonical()
        assert (data.nodes, data.scale) == (expected.nodes, expected.scale)
        for course, other in zip(data.courses, expected.courses, strict=True):
            np.testing.assert_array_equal(course.times, other.times)
            np.testing.assert_array_equal(course.values, other.values)
            assert course.perturbed.keys() == other.perturbed.keys()
            np.testing.assert_array_equal(data.doses(course), expected.doses(other))

    return compare


@pytest.fixture
def read_files(tmp_path, monkeypatch):
    """Saves texts and data frames under their names, and reads all but the one that is given as `samples`."""
    monkeypatch.chdir(tmp_path)

    def read(files, **options):
        for name, content in files.items():
            text = (
                content
                if isinstance(content, str)
                else content.to_csv(sep="," if name.endswith(".csv") else "\t", index=False)
            )
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        return netcourse.read([name for name in files if name != options.get("samples")], **options)

    return read
