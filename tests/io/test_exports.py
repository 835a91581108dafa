"""Tables whose times, units or kinds of value do not stand where the simplest layout has them."""

import pandas as pd
import pytest
from tests.io.made import NODES, courses_by, doses, long_form, matrix, samples, with_sheet

from netcourse import InputError


@pytest.mark.parametrize("heading", ["unit", "Time unit", "time_units", "Unit of time"])
@pytest.mark.parametrize("as_sheet", [False, True])
def test_times_take_their_units_from_a_column(heading, as_sheet, read_files):
    rows = samples(times=(0, 30, 120))
    late = rows["time"] > 60
    typed = rows.assign(time=rows["time"].mask(late, 2), **{heading: late.map({True: "h", False: "min"})})
    data = read_files(with_sheet(typed) if as_sheet else {"data.csv": typed})
    courses_by(data, rows)
    assert data.time_unit == "min"


@pytest.mark.parametrize("heading", ["unit", "Dose unit"])
def test_doses_take_their_units_from_a_column(heading, read_files):
    rows = samples(drug=["U0126"], dose=[100, 1])
    rows.insert(2, heading, rows["dose"].map({100: "nM", 1: "µM"}))
    found = courses_by(read_files({"data.csv": rows}), rows, "dose")
    assert {dose: doses(course) for dose, course in found.items()} == {100: {"U0126": 100}, 1: {"U0126": 1000}}


def test_the_unit_of_measurements_is_not_that_of_a_dose(read_files):
    rows = samples()
    courses_by(read_files({"data.csv": long_form(rows).assign(unit="pg/ml")}), rows)


@pytest.mark.parametrize("name", ["{}h.csv", "plate_day{}.csv"])
def test_files_may_be_named_for_their_times(name, read_files):
    rows = samples(condition=["ctrl", "siRAF"])
    data = read_files({name.format(time): own.drop(columns="time") for time, own in rows.groupby("time")})
    assert list(courses_by(data, rows, "condition")["siRAF"].perturbed) == ["RAF"]


def test_times_within_files_count_for_more_than_their_names(read_files):
    rows = samples(day=[1, 2])
    files = {f"day{day}.csv": matrix(own, "{time}h_{replicate}") for day, own in rows.groupby("day")}
    courses_by(read_files(files), rows, "day")


@pytest.mark.parametrize(
    ("value", "statistic"),
    [
        ("{time}h mean", "{time}h SD"),
        ("WT_{time}h", "WT_{time}h_SEM"),
        ("log2FC_{time}h", "padj_{time}h"),
        ("{time}h.AVG_Signal", "{time}h.Detection Pval"),
    ],
)
def test_spreads_and_p_values_are_no_experiments(value, statistic, read_files):
    rows = samples(replicates=1)
    beside = matrix(rows, statistic).set_index("gene") / 100
    data = read_files({"data.csv": matrix(rows, value).join(beside, on="gene")})
    courses_by(data, rows)
    assert beside.columns[0] in " ".join(data.notes)


@pytest.mark.parametrize("diets", [["SD", "HFD"], ["SD", "mean"]])
def test_a_diet_may_be_called_sd(diets, read_files):
    rows = samples(diet=diets, replicates=1)
    table = matrix(rows, "{diet}_{time}h")
    stated = {"value": list(table.columns[1:4])} if "mean" in diets else {}
    courses_by(read_files({"data.csv": table}, columns=stated), rows, "diet")


def test_two_kinds_of_value_are_refused_until_one_is_left_out(read_files):
    rows = samples(kind=["count", "FPKM"], replicates=1)
    files = {"data.csv": matrix(rows, "WT_{time}h_{kind}")}
    with pytest.raises(InputError, match="several kinds of values"):
        read_files(files)
    courses_by(read_files(files, columns={"ignore": list(files["data.csv"].columns[1:4])}), rows[3:])


def test_errors_and_p_values_are_no_nodes(read_files):
    rows = samples(replicates=1)
    beside = rows.assign(**{"RAF (Std Err Well)": rows["RAF"] / 9, "ERK p-value": rows["ERK"] / 9})
    courses_by(read_files({"data.csv": beside.rename(columns={"time": "Elapsed"})}), rows)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"Time": ["08:00", "14:00", "20:00", "02:00"]}, "line 5.*pass midnight"),
        ({"Time": ["baseline", "2w", "1m", "6m"]}, "line 4.*minutes or months"),
        ({"Day": [0, 0, 1, 1], "Hour": [0, 12, 0, 12]}, "both 'Hour' and 'Day'"),
        ({"Sample": ["LPS 0h", "LPS 2h", "LPS 6h", "NTC"]}, "but not 'NTC'"),
    ],
)
def test_times_in_doubt_are_refused(columns, cause, read_files):
    with pytest.raises(InputError, match=cause):
        read_files({"data.csv": pd.DataFrame(columns).join(samples()[NODES])})


@pytest.mark.parametrize(
    ("heading", "typed", "times"),
    [
        ("Time of day", ["08:00", "14:00", "20:00"], [480, 840, 1200]),
        ("Time", ["1:00", "2:00", "0:00"], [0, 60, 120]),
        ("Time", ["30m", "2h", "1d"], [30, 120, 1440]),
        ("Sample", ["WT_0h", "WT_1h30", "WT_2h10min"], [0, 90, 130]),
    ],
)
def test_times_that_are_not_in_doubt(heading, typed, times, read_files):
    data = read_files({"data.csv": pd.DataFrame({heading: typed}).join(samples()[NODES])})
    assert (data.courses[0].times.tolist(), data.time_unit) == (times, "min")


@pytest.mark.parametrize("form", ["{:.2E}", "{:.1e}", "{:.2f}"])
def test_r_s_replicates_survive_a_spreadsheet_s_number_format(form, read_files):
    rows = samples(times=(0, 4, 8), replicates=3)
    names = [form.format(number) for number in rows["time"] + (rows["replicate"] - 1) / 10]
    courses_by(read_files({"data.csv": matrix(rows, names)}), rows)


@pytest.mark.parametrize(
    ("heading", "scale"),
    [("dCt (Gapdh - target)", "log"), ("ΔCq (reference minus GOI)", "log"), ("dCt (target - Gapdh)", "ct")],
)
def test_the_order_of_a_difference_of_cycles_sets_its_sign(heading, scale, read_files):
    data = read_files({"data.csv": long_form(samples(), value=heading)})
    assert f"Scale: {scale} " in " ".join(data.notes)


@pytest.mark.parametrize(("control", "mutant"), [("HeLa WT", "HeLa RAF CRISPR-KO cl.3"), ("Raf+/+", "Raf-/-")])
def test_a_knockout_shares_the_context_of_its_control(control, mutant, read_files):
    rows = samples(genotype=[control, mutant])
    found = courses_by(read_files({"data.csv": rows}), rows, "genotype")
    assert found[control].context == found[mutant].context and list(found[mutant].perturbed) == ["RAF"]
