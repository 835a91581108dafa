"""Large files are read as small ones are, and what is too large is refused before it is unpacked."""

import gzip
import tracemalloc

import pytest
from tests.io.made import long_form, samples

import netcourse
from netcourse import InputError
from netcourse.io.parsing import limits, sheets


def test_a_small_archive_of_too_many_rows_is_refused_at_once(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"0,1,2\n" * 1_000_000) * 100)
    read = netcourse.read
    tracemalloc.start()
    with pytest.raises(InputError, match="more than 5,000,000 rows"):
        read(tmp_path / "a.csv.gz")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000_000


@pytest.mark.parametrize("kind", limits.MOST)
def test_each_limit_is_named(kind, monkeypatch, read_files):
    monkeypatch.setitem(limits.MOST, kind, 5)
    with pytest.raises(InputError, match=f"data.csv has more than 5 {kind}"):
        read_files({"data.csv": samples(experiment=list("abcdef"))})


@pytest.mark.parametrize(("title", "total"), [("", ""), ("Run 3\n\n", "Total;;;;9\n# end\n")])
@pytest.mark.parametrize("quoting", [0, 1])
def test_both_parsers_give_the_same(title, total, quoting, monkeypatch, read_text, assert_same):
    rows = long_form(samples(times=range(10), experiment=[f"run {n}" for n in range(40)]))
    text = title + rows.to_csv(sep=";", decimal=",", index=False, quoting=quoting) + total
    assert text.count("\n") > sheets._LONG_FILE
    quick = read_text(text, scale="linear")
    monkeypatch.setattr(sheets, "_LONG_FILE", 10_000)
    assert_same(quick, read_text(text, scale="linear"))
    assert len(quick.courses) == 40
