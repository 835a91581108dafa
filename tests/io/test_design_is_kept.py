"""Whatever tells samples apart becomes part of the design, or is named in a note or a refusal."""

import numpy as np
import pandas as pd
import pytest
from tests.io.made import NODES, courses_by, doses, long_form, matrix, samples, with_sheet

from netcourse import InputError

FORMS = {
    "wide": lambda rows: {"data.csv": rows},
    "long": lambda rows: {"data.csv": long_form(rows)},
    "sheet": with_sheet,
}
in_each_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


@in_each_form
@pytest.mark.parametrize(
    "heading", ["genotype", "Strain", "cell_line", "Group", "diet", "Sex", "soil type", "virus", "status", "Plasmid"]
)
@pytest.mark.parametrize("numbering", ["within", "through", "by time", "none"])
def test_groups_are_never_merged_as_replicates(form, heading, numbering, read_files):
    rows = samples(**{heading: ["one", "other"]})
    numbers = {"through": rows["replicate"] + 2 * (rows[heading] == "other"), "by time": rows.index // 2 + 1}
    stated = rows.assign(replicate=numbers.get(numbering, rows["replicate"]))
    data = read_files(form(stated.drop(columns="replicate") if numbering == "none" else stated))
    assert [len(course.values) for course in courses_by(data, rows, heading).values()] == [2, 2]


@in_each_form
def test_two_factors_cross(form, read_files):
    rows = samples(genotype=["Col-0", "phyB"], light=["red", "dark"])
    courses = courses_by(read_files(form(rows)), rows, "genotype", "light")
    assert all(course.context == genotype for (genotype, _), course in courses.items())


@in_each_form
def test_groups_that_were_sampled_at_other_times(form, read_files):
    rows = samples(times=(0, 1, 2, 3, 4, 5, 6), cohort=["young", "old"])
    rows = rows[(rows["time"] % 2 == 0) == (rows["cohort"] == "young")]
    courses_by(read_files(form(rows)), rows, "cohort")


@pytest.mark.parametrize("marks", [(1, 0), ("TRUE", "FALSE"), ("yes", "no"), ("+", "-")])
def test_a_column_for_each_group(marks, read_files):
    rows = samples(group=["Control", "Heat", "Drought"])
    marked = rows.assign(**{group: np.where(rows["group"] == group, *marks) for group in set(rows["group"])})
    courses_by(read_files(with_sheet(marked.assign(replicate=rows.index // 2 + 1), ["group"])), rows, "group")


@in_each_form
@pytest.mark.parametrize(
    "heading", ["reps", "Rep", "bio_rep", "Biological Replicate", "replicate_id", "Rep #", "repl."]
)
def test_headings_of_replicates(form, heading, read_files):
    rows = samples(replicates=3)
    (course,) = courses_by(read_files(form(rows.rename(columns={"replicate": heading}))), rows).values()
    np.testing.assert_array_equal(course.values[2, :, 0], rows.query("replicate == 3")["RAF"])


@in_each_form
@pytest.mark.parametrize("heading", ["patient", "Subject ID", "donor", "mouse_id", "Animal", "participant", "USUBJID"])
@pytest.mark.parametrize("names", [("P1", "P2", "P3"), (101, 102, 103)], ids=["names", "numbers"])
def test_subjects_are_courses_with_their_own_times(form, heading, names, read_files):
    rows = samples(times=(0, 3, 7, 14), replicates=1, **{heading: names}).drop(columns="replicate")
    rows["time"] += (rows["time"] > 0) * (rows.index // 4)
    courses_by(read_files(form(rows)), rows, heading)


@in_each_form
def test_animals_that_are_sampled_once_are_replicates(form, read_files):
    rows = samples(replicates=3).assign(mouse=[f"m{n}" for n in range(9)]).drop(columns="replicate")
    assert len(courses_by(read_files(form(rows)), rows)[""].values) == 3


@in_each_form
@pytest.mark.parametrize("heading", ["condition", "treatment", "Group", "genotype", "siRNA", "construct"])
@pytest.mark.parametrize(
    ("control", "label"),
    [
        ("siCtrl", "siRAF"),
        ("shNT", "sh-Raf"),
        ("sgNTC", "sgRAF_2"),
        ("WT", "RAF_KO"),
        ("scrambled", "RAF KD"),
        ("wild type", "RAF-/-"),
        ("control", "RAF siRNA"),
        ("siLuc", "siRAF#1"),
        ("parental", "ΔRAF"),
        ("WT", "raf∆"),
        ("NT", "CRISPR-RAF"),
        ("control", "knockdown of RAF"),
        ("control", "siRNA against RAF"),
        ("control", "RAF (siRNA)"),
        ("control", "RAF depleted"),
        ("WT", "RAF cKO"),
        ("siCtrl", "siRAF2"),
    ],
)
def test_a_label_may_name_a_knockdown(form, heading, control, label, read_files):
    rows = samples(**{heading: [control, label]})
    courses = courses_by(read_files(form(rows)), rows, heading)
    assert list(courses[label].perturbed) == ["RAF"] and not courses[control].perturbed
    assert not any(course.treatments or course.context for course in courses.values())


@pytest.mark.parametrize("name", ["{group}_{time}h_rep{replicate}", "{time}h.{group}.{replicate}"])
def test_knockdowns_in_the_names_of_samples(name, read_files):
    rows = samples(group=["siCtrl", "siRAF", "MEK_KO"])
    courses = courses_by(read_files({"data.csv": matrix(rows, name)}), rows, "group")
    assert {key: list(c.perturbed) for key, c in courses.items()} == {"siCtrl": [], "siRAF": ["RAF"], "MEK_KO": ["MEK"]}


def test_knockdowns_in_the_names_of_files(read_files):
    rows = samples(group=["siCtrl", "siRAF"])
    data = read_files({f"{group}.csv": own.drop(columns="group") for group, own in rows.groupby("group")})
    assert list(courses_by(data, rows, "group")["siRAF"].perturbed) == ["RAF"]


@pytest.mark.parametrize("label", ["siRAF+siMEK", "siRAF/MEK", "RAF/MEK DKO"])
def test_double_knockdowns_of_phosphoproteins(label, read_files):
    data = read_files({"data.csv": samples(condition=["WT", label]).rename(columns={"RAF": "pRAF"})})
    assert [sorted(course.perturbed) for course in data.courses] == [[], ["MEK", "pRAF"]]


@pytest.mark.parametrize("heading", ["condition", "group"])
@pytest.mark.parametrize("without", [["arm"], ["arm", "time"]])
def test_groups_may_be_named_with_their_time(heading, without, read_files):
    rows = samples(arm=["ctl", "EGF"])
    named = rows.assign(**{heading: rows["arm"] + "_" + rows["time"].astype(str) + "h"})
    courses_by(read_files(with_sheet(named, without)), rows, "arm")


@pytest.mark.parametrize("offset", [0, 2])
def test_groups_that_only_the_names_of_samples_show(offset, read_files):
    rows = samples(arm=["Col", "phyB"])
    rows["replicate"] += offset * (rows["arm"] == "phyB")
    named = rows.assign(sample=matrix(rows, "{arm}_{n}").columns[1:]).drop(columns="arm")
    courses_by(read_files({"data.csv": named}), rows, "arm")


def test_times_in_words_and_by_the_clock_of_the_body(read_files):
    rows = samples(times=(0, 4, 8))
    courses_by(read_files({"data.csv": rows.assign(time=rows["time"].map({0: "Baseline", 4: "Day 4", 8: "d8"}))}), rows)
    courses_by(read_files({"data.csv": rows.rename(columns={"time": "CT"})}), rows)


@pytest.mark.parametrize(
    ("heading", "cells", "unit"),
    [
        ("time", ["Untreated", "4 h", "8 h"], "h"),
        ("time", ["pre", "4 months", "month 8"], "months"),
        ("time", ["W0", "W4", "W8"], "weeks"),
        ("time", ["E0", "E4", "E8"], "d"),
        ("TimeMin", [0, 4, 8], "min"),
        ("Times", [0, 4, 8], ""),
        ("Duration (h)", [0, 4, 8], "h"),
    ],
)
def test_other_spellings_of_times(heading, cells, unit, read_files):
    rows = samples(times=(0, 4, 8))
    spelt = rows.assign(time=rows["time"].map(dict(zip((0, 4, 8), cells, strict=True))))
    data = read_files({"data.csv": spelt.rename(columns={"time": heading})})
    courses_by(data, rows)
    assert data.time_unit == unit


def test_a_start_in_words_is_not_merged_with_time_0(read_files):
    with pytest.raises(InputError, match="'pre' may be time 0 or an earlier time"):
        read_files({"data.csv": samples(times=("pre", "0 h", "2 h"))})


@pytest.mark.parametrize("heading", ["Passage", "visit", "Operator"])
def test_a_record_of_handling_that_marks_whole_courses_sets_them_apart(heading, read_files):
    rows = samples(**{heading: [3, 9]})
    courses_by(read_files({"data.csv": rows}), rows, heading)


@pytest.mark.parametrize("label", ["sham", "RAF inhibitor", "RAF_OE", "siKRAS", "shock", "gRAF", "RAF2 KO"])
def test_other_labels_are_no_knockdowns(label, read_files):
    data = read_files({"data.csv": samples(condition=["control", label])})
    assert not any(course.perturbed for course in data.courses)


@in_each_form
@pytest.mark.parametrize("heading", ["condition", "treatment", "group"])
@pytest.mark.parametrize("control", ["control", "untreated", "DMSO", "Unstim", "baseline", "t0", "Before", "NT"])
def test_a_control_at_time_0_alone_starts_every_course(form, heading, control, read_files):
    rows = samples(**{heading: [control, "EGF", "insulin"]})
    rows = rows[(rows[heading] == control) == (rows["time"] == 0)]
    start = rows[rows["time"] == 0]
    shared = pd.concat([rows[rows["time"] > 0], *(start.assign(**{heading: name}) for name in ("EGF", "insulin"))])
    courses_by(read_files(form(rows)), shared, heading)


@pytest.mark.parametrize("word", ["inf", "Inf", "steady state", "SS", "∞"])
def test_steady_states_are_left_out_with_a_note(word, read_files):
    rows = samples(times=(0, 2, 6, word))
    data = read_files({"data.csv": rows})
    courses_by(data, rows[rows["time"] != word])
    assert "2 steady-state samples" in " ".join(data.notes)


@pytest.mark.parametrize("heading", ["miRNA", "Metabolite", "lipid", "Phosphosite", "Antibody", "readout"])
def test_any_heading_may_name_the_nodes_in_long_form(heading, read_files):
    rows = samples(condition=["LPS", "PBS"])
    courses_by(read_files({"data.csv": long_form(rows, heading)}), rows, "condition")


@in_each_form
@pytest.mark.parametrize(
    ("columns", "given"),
    [
        ({"drug": ["DMSO", "U0126", "U0126"], "conc (uM)": [0, 0.1, 10]}, [0.1, 10]),
        ({"treatment": ["none", "U0126", "U0126"], "dose": ["", "100 nM", "10 µM"]}, [100, 10000]),
        ({"treatment": ["vehicle", "U0126 0.1 uM", "U0126 10 uM"]}, [0.1, 10]),
        ({"treatment": ["", "U0126", "U0126"], "dose": ["", 0.1, 10]}, [0.1, 10]),
        ({"U0126 dose": [0, 0.1, 10]}, [0.1, 10]),
        ({"U0126 (uM)": [0, 0.1, 10]}, [0.1, 10]),
    ],
)
def test_doses_are_numbers(form, columns, given, read_files):
    rows = samples(arm=range(3))
    stated = rows.assign(**{heading: np.take(own, rows["arm"]) for heading, own in columns.items()})
    courses = courses_by(read_files(form(stated.drop(columns="arm"))), rows, "arm")
    assert list(map(doses, courses.values())) == [{}, {"U0126": given[0]}, {"U0126": given[1]}]


def test_a_column_that_sets_no_courses_apart_is_named(read_files):
    rows = samples().assign(quality=["good", "good", "good", "poor", "good", "good"])
    assert "'quality' sets no courses apart" in " ".join(read_files(with_sheet(rows)).notes)


@in_each_form
def test_any_role_can_be_stated(form, read_files):
    rows = samples(a=["x", "y"], b=["", "RAF"], c=["", "EGF"]).assign(d=3, e=["u", "v"] * 24, f=range(48))
    columns = {"context": "a", "perturbed": "b", "treatment": "c", "dose": "d", "batch": "E", "ignore": "f"}
    renamed = rows.rename(columns={"time": "when", "replicate": "which"})
    data = read_files(form(renamed), columns=columns | {"time": "when", "replicate": "which"}, scale="linear")
    course = courses_by(data, rows, "a", "b", "c")["y", "RAF", "EGF"]
    assert (course.context, list(course.perturbed), doses(course)) == ("y", ["RAF"], {"EGF": 3})
    assert course.batches.tolist() == [["u"] * 3, ["v"] * 3]


def test_a_stated_role_overrules_a_guess(read_files):
    rows = samples(replicates=1, patient=["P1", "P2"]).drop(columns="replicate")
    courses_by(read_files({"data.csv": rows}, columns={"replicate": "patient"}), rows)


@pytest.mark.parametrize(
    ("columns", "message"),
    [({"tim": "time"}, "Did you mean 'time'"), ({"context": "Patent"}, "--column context=Patent.*'patient'")],
)
def test_a_misspelt_role_or_heading_is_refused(columns, message, read_files):
    with pytest.raises(InputError, match=message):
        read_files({"data.csv": samples(patient=["P1", "P2"])}, columns=columns)


@pytest.mark.parametrize(
    ("files", "option"),
    [
        ({"data.csv": samples().rename(columns={"time": "stage"})}, "data.csv.*--column time="),
        (with_sheet(samples().rename(columns={"time": "stage"})), "sheet.csv.*--column time="),
        ({"data.csv": long_form(samples(soil=["sand", "clay"]), "ion")}, "--column node="),
        ({"data.csv": long_form(samples(), value="area").assign(height=np.arange(18) / 7)}, "--column value="),
        ({"data.csv": "0h,2h,4h\n1.1,2.3,1.7\n0.4,0.2,0.9\n"}, "--column node="),
    ],
)
def test_a_refusal_about_a_role_names_the_option(files, option, read_files):
    with pytest.raises(InputError, match=option):
        read_files(files)


@in_each_form
def test_only_the_cells_of_kept_nodes_are_checked(form, read_files):
    rows = samples().astype({"ERK": object})
    rows.loc[2, "ERK"] = "saturated"
    assert read_files(form(rows), nodes=NODES[:2]).nodes == ("RAF", "MEK")
    with pytest.raises(InputError, match="'saturated' is not a number"):
        read_files(form(rows))


def test_a_regulator_that_is_zero_throughout_is_left_out_with_a_note(read_files):
    data = read_files({"data.csv": samples().assign(Sox2=0)}, regulators=["RAF", "Sox2"])
    assert data.nodes == tuple(NODES) and "asked for: Sox2" in " ".join(data.notes)


def test_of_two_rows_with_one_name_an_empty_one_yields(read_files):
    values = matrix(rows := samples(), "{time}h_{replicate}")
    empty = values.iloc[[1]].assign(**dict.fromkeys(values.columns[1:], 0))
    courses_by(read_files({"data.csv": pd.concat([empty, values])}, most_variable=3), rows)


@pytest.mark.parametrize("heading", ["group", "drug"])
def test_x_and_y_are_names_although_each_may_mean_yes(heading, read_files):
    rows = samples(**{heading: ["X", "Y"]})
    courses_by(read_files({"data.csv": rows}), rows, heading)
