"""What one stage writes, the next reads back whole."""

import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from netcourse import Course, Network, TimeCourses
from pipeline.course_tables import Case, read_cases, write_cases
from pipeline.network_tables import Fit, read_networks, write_networks


def test_time_courses_survive(tmp_path):
    rng = np.random.default_rng(0)
    gappy = np.where(rng.random((2, 3, 2)) < 0.3, np.nan, rng.random((2, 3, 2)))
    drugs = {"X": np.array([True, True, False]), "Y": np.array([False, True, True])}
    courses = (
        Course("treated", np.array([0, 1, 4.0]), gappy, treatments=drugs),
        Course("held", np.array([0, 2.0]), rng.random((1, 2, 2)), {"b": 0.5, "a": np.nan}),
    )
    data = TimeCourses(("b", "a"), courses, scale="log")
    keys = [{"replicate": 0, "size": "small"}, {"replicate": 1, "size": "small"}]
    write_cases(path := str(tmp_path / "cases"), [Case(key, data) for key in keys])
    cases = list(read_cases(path))
    assert [case.key for case in cases] == keys
    assert (cases[1].data.nodes, cases[1].data.scale) == (("b", "a"), "log")
    for read, written in zip(cases[1].data.courses, courses, strict=True):
        np.testing.assert_equal(vars(read), vars(written))


def test_contexts_doses_batches_limits_and_targets_survive_beside_plain_data(tmp_path):
    values, times = np.random.default_rng(0).random((2, 2, 3)), np.array([0, 1.0])
    plain = Course("plain", times, values, treatments={"EGF": np.ones(2)})
    doses = {"X": np.array([0.1, 0]), "EGF": np.array([1 / 3, 10])}
    batches = np.array([["a", "b"], ["b", "b"]])
    rich = Course("rich", times, values, treatments=doses, context="MCF7", batches=batches, censored=values < 0.3)
    written = [
        TimeCourses(tuple("abc"), (plain,)),
        TimeCourses(tuple("abc"), (plain, rich), time_unit="h", targets={"X": ("a", "c")}, single_cells=True),
    ]
    write_cases(path := str(tmp_path / "cases"), [Case({"replicate": n}, data) for n, data in enumerate(written)])
    for (_, read), data in zip(read_cases(path), written, strict=True):
        np.testing.assert_equal(asdict(read), asdict(data))


def test_networks_of_several_sizes_and_keys_survive(tmp_path):
    rng = np.random.default_rng(0)
    fits = []
    for names, key in (("ab", {"replicate": 0}), ("abc", {"replicate": 0, "cut": 0.5})):
        weight, score = rng.normal(size=(2, len(names), len(names)))
        network = Network.of(
            names, called=score > 0, weight=weight, score=score, flags={"bound": weight > 0.5}, basal=weight[0]
        )
        fits.append(Fit(key, replace(network, linked=abs(score) if "cut" in key else None)))
    write_networks(path := str(tmp_path / "networks"), fits)
    for read, written in zip(read_networks(path), fits, strict=True):
        assert read.key == written.key
        np.testing.assert_equal(vars(read.network), vars(written.network))


def test_a_job_reads_a_data_frame_that_lost_rows():
    """In a job, pyarrow starts without pandas, and so takes a Series for a plain sequence."""
    job = """
import pipeline.arrow, netcourse, pandas
frame = pandas.DataFrame({"time": [9, 0, 1, 2], "a": [9.0, 1, 2, 3], "b": [9.0, 4, 6, 5]}).query("time < 9")
print(netcourse.read(frame).courses[0].mean.tolist())
"""
    scripts = Path(__file__).parents[2] / "scripts"
    printed = subprocess.check_output([sys.executable, "-c", job], cwd=scripts, text=True)
    assert printed.strip() == "[[1.0, 4.0], [2.0, 6.0], [3.0, 5.0]]"
