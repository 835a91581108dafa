"""One study, written in every layout, is read as the same time courses."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netcourse
from netcourse import Course, TimeCourses
from netcourse.io.writing import courses_table

NODES = ["RAF", "MEK", "ERK", "DUSP6"]
DESIGN = ["experiment", "replicate", "perturbed", "remaining"]


def saved(folder, name, frame, **options):
    frame.to_csv(folder / name, index=False, **options)
    return folder / name


def workbook(folder, sheets):
    with pd.ExcelWriter(folder / "book.xlsx") as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return folder / "book.xlsx"


def long_form(table):
    return table.melt([*DESIGN, "time"], var_name="Gene", value_name="Expression")


def across(table):
    return long_form(table).pivot(index=["Gene", *DESIGN], columns="time", values="Expression").reset_index()


def matrix_and_sheet(table):
    names = [f"S-{row}" for row in table.index]
    matrix = table[NODES].set_axis(names).T.rename_axis("gene").reset_index()
    return matrix, table.drop(columns=NODES).assign(sample=names).iloc[::-1]


def experiments(table):
    return {name: rows.drop(columns="experiment") for name, rows in table.groupby("experiment")}


def replicates_across(table):
    wide = table.pivot(index=["experiment", "perturbed", "time"], columns="replicate", values=NODES)
    return wide.set_axis([f"{node}_rep{number}" for node, number in wide.columns], axis=1).reset_index()


def long_replicates(table):
    keys = ["Gene", "experiment", "perturbed", "time"]
    return long_form(table).pivot(index=keys, columns="replicate", values="Expression").add_prefix("rep").reset_index()


def annotated(table):
    anndata = pytest.importorskip("anndata")
    from scipy.sparse import csr_matrix

    obs = table.drop(columns=NODES).rename(index=str).astype({"experiment": "category"}).assign(n_genes=4)
    return anndata.AnnData(csr_matrix(table[NODES].to_numpy()), obs=obs, var=pd.DataFrame(index=NODES))


LAYOUTS = {
    "ours": lambda t, f: saved(f, "a.tsv", t, sep="\t"),
    "gzip": lambda t, f: saved(f, "a.csv.gz", t),
    "data frame": lambda t, f: t,
    "indexed frame": lambda t, f: t.set_index(["experiment", "time"]),
    "shuffled": lambda t, f: t.sample(frac=1, random_state=0).iloc[:, ::-1],
    "no experiment column": lambda t, f: t.drop(columns="experiment").sample(frac=1, random_state=0),
    "long": lambda t, f: saved(f, "a.csv", long_form(t).sample(frac=1, random_state=0)),
    "long with a pasted row": lambda t, f: long_form(t).iloc[[*range(480), 7]],
    "long with notes": lambda t, f: long_form(t).assign(about=lambda rows: rows["Gene"] + " kinase", sd=0.1),
    "long with replicates across": lambda t, f: long_replicates(t),
    "replicates across": lambda t, f: replicates_across(t),
    "times across": lambda t, f: saved(f, "a.csv", across(t)),
    "on its side": lambda t, f: saved(f, "a.csv", t.T.reset_index(), header=False),
    "sample sheet": lambda t, f: [saved(f, f"{n}.csv", part) for n, part in enumerate(matrix_and_sheet(t))],
    "sample sheet in the workbook": lambda t, f: workbook(f, dict(zip("ab", matrix_and_sheet(t), strict=True))),
    "file per experiment": lambda t, f: [saved(f, f"{name}.csv", rows) for name, rows in experiments(t).items()],
    "sheet per experiment": lambda t, f: workbook(
        f, {"about": pd.DataFrame({"a": ["x"], "b": ["y"]})} | experiments(t)
    ),
    "AnnData": lambda t, f: annotated(t),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_courses(layout, table, study, tmp_path, assert_same):
    assert_same(netcourse.read(LAYOUTS[layout](table, tmp_path)), study)


def test_a_sample_sheet_may_describe_samples_in_rows(table, study, assert_same):
    matrix, sheet = matrix_and_sheet(table)
    assert_same(netcourse.read(matrix.set_index("gene").T, samples=sheet), study)


def test_a_sheet_of_data_without_times_is_not_passed_over(table, tmp_path):
    with pytest.raises(netcourse.InputError, match="sheet 'b' has no column headed 'time'"):
        netcourse.read(workbook(tmp_path, {"a": table, "b": table.drop(columns="time")}))


def test_sample_names_give_experiment_time_and_replicate(read_text):
    data = read_text("id,Length,WT_0h_1,WT_0h_2,WT_30min_rep1,KO 0h,KO 2h\nA,900,1,2,3,4,5\nB,800,6,7,8,9,1.5\n")
    assert [(c.name, c.times.tolist(), len(c.values)) for c in data.courses] == [
        ("WT", [0, 30], 2),
        ("KO", [0, 120], 1),
    ]
    assert data.nodes == ("A", "B") and data.time_unit == "min"


def test_unlabelled_replicates_do_not_depend_on_the_order_of_rows(table, study, assert_same):
    rows = table.drop(columns="replicate")
    data = netcourse.read(rows)
    assert_same(netcourse.read(rows.sample(frac=1, random_state=1).iloc[:, ::-1]), data)
    np.testing.assert_allclose(data.courses[2].mean, study.courses[2].mean)


def test_stacked_runs_are_experiments_even_if_one_starts_late(read_text):
    data = read_text('"Time"\t"G1"\n\n0\t.1\n5\t.2\n9\t.3\n\n5\t.4\n9\t.5\n\n0\t.6\n9\t.7\n')
    assert [course.times.tolist() for course in data.courses] == [[0, 5, 9], [5, 9], [0, 9]]


def test_the_dlmra_layout_names_the_perturbed_node_first(read_text):
    data = read_text("T,Y1,Y2,YP1_1,YP1_2,YP2_1,YP2_2\n0,1,2,0,3,4,0\n1,5,6,0,7,8,0\n")
    assert [list(course.perturbed) for course in data.courses] == [[], ["Y1"], ["Y2"]]
    assert data.courses[1].mean.tolist() == [[0, 3], [0, 7]]


def test_midas_with_a_time_for_each_node(read_text):
    data = read_text(
        "ID:well,TR:HeLa:CellLine,TR:EGF,TR:MEK:Inhibitors,DA:ERK,DA:AKT,DV:ERK,DV:AKT\n"
        "a,1,0,0,0,0,.1,.2\nb,1,0,0,10,20,.3,.4\nc,1,1,1,10,10,.5,NaN\n"
    )
    untreated, treated = data.courses
    np.testing.assert_array_equal(untreated.mean, [[0.1, 0.2], [0.3, np.nan], [np.nan, 0.4]])
    np.testing.assert_array_equal(treated.mean, [[0.1, 0.2], [0.5, np.nan]])
    assert data.treatments == ("EGF", "MEKi") and not untreated.treatments


def test_midas_equals_our_layout_with_treatments(read_text, assert_same):
    midas = read_text("TR:EGF,DA:ALL,DV:A,DV:B\n0,0,1,2\n1,0,1.5,2\n0,5,3,4\n1,5,5,6\n")
    assert_same(midas, read_text("treatment,time,A,B\nDMSO,0,1,2\nEGF,0,1.5,2\nDMSO,5,3,4\nEGF,5,5,6\n"))


def test_a_treatment_may_stop_within_a_course(read_text):
    data = read_text("time,treatment,A\n0,X,.1\n1,X;Y,.2\n2,,.3\n0,,.1\n1,,.3\n2,,.5\n")
    assert [data.doses(course).tolist() for course in data.courses] == [[[1, 0], [1, 1], [0, 0]], [[0, 0]] * 3]


@given(st.lists(st.text("=+-@'\",äκ AZ", min_size=1, max_size=5), min_size=2, max_size=2), st.integers(0, 99))
def test_our_table_reads_back_unchanged(tmp_path_factory, assert_same, texts, seed):
    from netcourse.io.writing import write_table

    nodes = tuple(f"{' '.join(text.split())}x{number}" for number, text in enumerate(texts))
    values = np.random.default_rng(seed).random((2, 2, 3, 2))
    treated = Course("=treated", np.arange(3.0), values[0], treatments={"@drug": np.array([True, False, False])})
    data = TimeCourses(nodes, (treated, replace(treated, name="-x", values=values[1], perturbed={nodes[0]: 0.25})))
    write_table(courses_table(data), path := tmp_path_factory.mktemp("table") / "a.tsv")
    assert_same(again := netcourse.read(path), data)
    assert [(c.name, c.perturbed) for c in again.courses] == [("=treated", {}), ("-x", {nodes[0]: 0.25})]
