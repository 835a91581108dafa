"""What the names of samples say, and the same name as other programs spell it."""

import pandas as pd
import pytest
from tests.io.made import courses_by, matrix, samples, with_sheet

from netcourse import InputError


@pytest.mark.parametrize(
    "name",
    [
        "T{time}_{letter}",
        "t{time}{letter}",
        "ZT{time:02}_{replicate}",
        "CT{time}.{replicate}",
        "{time}.{replicate}",
        "{time}h {replicate}",
        "{time}h{replicate}",
        "CT{time}_rep{replicate}",
        "zt{time}-{letter}",
        "X{time}h_{replicate}",
        "X{time}.h.{replicate}",
        "{time} h ({replicate})",
        "{time}hpi_R{replicate}",
        "Day{time}_{replicate}",
        "D{time}.{letter}",
        "rep{replicate}_{time}min",
        "GSM70{n:02}_{time}h_rep{replicate}",
        "bam/liver_{time}h_{replicate}.sorted.bam",
        "{time}h_{replicate}_S{n}_L001",
        "LFQ intensity {time}h_{replicate}",
        "{time}hpi_n{replicate}",
        "liver|{time}h|{replicate}",
        "liver/{time}h/{replicate}",
        "Abundance: F{n}: Sample, {time}h",
    ],
)
def test_a_name_gives_the_time_and_the_replicate(name, read_files):
    rows = samples(times=(18, 22, 26), replicates=3).assign(letter=list("ABC" * 3))
    data = read_files({"data.csv": matrix(rows, name)})
    assert len(courses_by(data, rows)[""].values) == 3 and data.scale == "linear"


@pytest.mark.parametrize(
    "name",
    [
        "{group}_T{time}_{letter}",
        "{group}.{time}h.{replicate}",
        "{time}h-{group}-{replicate}",
        "{group}{time}h_{replicate}",
    ],
)
def test_the_rest_of_a_name_is_the_experiment(name, read_files):
    rows = samples(group=["mock", "virus"]).assign(letter=list("ab" * 6))
    courses_by(read_files({"data.csv": matrix(rows, name)}), rows, "group")


@pytest.mark.parametrize("prefix", ["", "X"])
@pytest.mark.parametrize("replicates", [2, 3])
@pytest.mark.parametrize("times", [(0, 4, 8), (0, 0.5, 1, 2)], ids=str)
def test_headings_that_r_made_unique_are_replicates(prefix, replicates, times, read_files):
    rows = samples(times=times, replicates=replicates)
    names = [
        f"{prefix}{time:g}" + f".{n - 1}" * (n > 1) for time, n in zip(rows["time"], rows["replicate"], strict=True)
    ]
    courses_by(read_files({"data.csv": matrix(rows, names)}), rows)


@pytest.mark.parametrize("times", [(0, 0.1, 0.2, 0.5, 1, 2), (0, 0.1, 0.2, 0.3), (0, 0.1, 1, 10)], ids=str)
def test_true_tenths_stay_times(times, read_files):
    rows = samples(times=times, replicates=1)
    courses_by(read_files({"data.csv": matrix(rows, "{time:g}")}), rows)


@pytest.mark.parametrize(
    ("listed", "heading"),
    [
        ("{time}h-{replicate}", "X{time}h.{replicate}"),
        ("{n}", "X{n}"),
        ("WT {n} (a)", "WT.{n}..a."),
        ("lib{n}", "/data/run 1/lib{n}.sorted.bam"),
        ("lib{n}", "star/lib{n}/Aligned.sortedByCoord.out.bam"),
        ("lib{n}", "lib{n}Aligned.sortedByCoord.out.bam"),
        ("lib{n}", "X.data.bam.lib{n}.bam"),
        ("lib{n}", "C:\\runs\\lib{n}_S{n}_L001.bam"),
        ("lib{n}.fastq.gz", "lib{n}.bam"),
        ("s{n}", "LFQ intensity S{n}"),
        ("s{n}", "Abundance: F1: s{n}"),
        ("{n}", "LFQ intensity {n}"),
        ("GSM{n:03}", "GSM{n:03}_liver.CEL.gz"),
    ],
)
def test_samples_are_matched_across_spellings(listed, heading, read_files):
    rows = samples(times=(0, 1, 2, 4, 8, 12))
    sheet = with_sheet(rows)["sheet.csv"].assign(sample=matrix(rows, listed).columns[1:])
    data = read_files({"matrix.csv": matrix(rows, heading), "sheet.csv": sheet[::-1]}, samples="sheet.csv")
    courses_by(data, rows)


def test_times_before_the_start_and_within_the_hour(read_text):
    data = read_text("gene,WT_-1h,WT_0p5h,WT_1h,WT-2h\nA,1,2,3,5\nB,2,1,4,3\n")
    assert [course.times.tolist() for course in data.courses] == [[-1, 0.5, 1, 2]]


def test_a_sheet_may_cover_more_than_the_matrix(read_files):
    files = with_sheet(rows := samples(experiment=["liver", "lung", "gut"]))
    data = read_files(files | {"matrix.csv": files["matrix.csv"].iloc[:, :7]})
    courses_by(data, rows[:6])
    assert "lacks these listed samples: S07" in " ".join(data.notes)


def test_a_misspelt_sample_is_named(read_files):
    files = with_sheet(samples())
    with pytest.raises(InputError, match=r"sheet.csv, line 4.*'S03' is not in matrix.csv, which has 'S3b'"):
        read_files(files | {"matrix.csv": files["matrix.csv"].rename(columns={"S03": "S3b"})})


def test_a_first_row_of_values_is_not_taken_for_times(read_files):
    values = pd.DataFrame([["AB", 0.39355, 0.33629, 0.28408, 0.3], ["AC", 0.5, 0.9, 0.8, 1], ["BC", 0.6, 0.7, 0.8, 1]])
    with pytest.raises(InputError, match="no row of headings"):
        read_files({"data.csv": values.to_csv(header=False, index=False)})
