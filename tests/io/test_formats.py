"""Files as other programs write them."""

import numpy as np
import pandas as pd
import pytest
from tests.io.made import NODES, courses_by, doses, long_form, matrix, records, samples, with_sheet

import netcourse
from netcourse import InputError


def tabs(*rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def started(rows, start_of):
    """The rows after time 0, and for each arm those of the arm that it starts from."""
    first = rows[rows["time"] == 0]
    starts = [first[first["arm"] == start].assign(arm=arm) for arm, start in start_of.items()]
    return pd.concat([rows[(rows["time"] > 0) & rows["arm"].isin(start_of)], *starts])


def petab(rows, condition="simulationConditionId"):
    long = long_form(rows, "observableId", "measurement").drop(columns="replicate")
    return long.rename(columns={"arm": condition}).assign(noiseParameters=0.1)


CONDITIONS = (
    "conditionId\tconditionName\tEGF\tU0126\tvolume\nc0\tnone\t0\t0\t1\nc1\tEGF\t10\t0\t1\nc2\tboth\t10\t0.5\t1\n"
)
GIVEN = [{}, {"EGF": 10}, {"EGF": 10, "U0126": 0.5}]


def test_petab_conditions_are_doses(read_files):
    rows = samples(arm=["c0", "c1", "c2"])
    observables = pd.DataFrame({"observableId": NODES, "observableFormula": NODES, "noiseFormula": 1})
    data = read_files({"c.tsv": CONDITIONS, "m.tsv": petab(rows), "o.tsv": observables})
    assert list(map(doses, courses_by(data, rows, "arm").values())) == GIVEN


def test_a_petab_problem_of_version_1(read_files, tmp_path):
    rows = samples(arm=["c0", "c1", "c2"])
    read_files({"model/m.tsv": petab(rows), "model/c.tsv": CONDITIONS})
    problem = "format_version: 1\nproblems:\n- condition_files: [c.tsv]\n  measurement_files: [m.tsv]\n"
    assert list(map(doses, courses_by(read_files({"model/p.yaml": problem}), rows, "arm").values())) == GIVEN


def test_petab_periods_of_version_2(read_files):
    rows = samples(arm=["pulse", "step"])
    data = read_files(
        {
            "m.tsv": petab(rows, "experimentId"),
            "c.tsv": "conditionId\ttargetId\ttargetValue\non\tEGF\t10\noff\tEGF\t0\n",
            "e.tsv": tabs(
                ["experimentId", "time", "conditionId"],
                *(["pulse", "-inf", "off"], ["pulse", 0, "on"], ["pulse", 2, "off"], ["step", 0, "on"]),
            ),
        }
    )
    assert [c.treatments["EGF"].tolist() for c in courses_by(data, rows, "arm").values()] == [[10, 0, 0], [10] * 3]


def test_petab_preequilibrations_are_contexts_and_gels_are_batches(read_files):
    rows = samples(preequilibrationConditionId=["fed", "starved"], arm=["c1"])
    table = petab(rows.assign(gel=rows["replicate"]))
    table["observableParameters"] = "scale_" + table["observableId"] + "_gel" + table.pop("gel").astype(str)
    for before, course in courses_by(read_files({"m.tsv": table}), rows, "preequilibrationConditionId").items():
        assert course.context == before and course.batches.tolist() == [["gel1"] * 3, ["gel2"] * 3]


def midas(rows, columns):
    design = {f"TR:{heading}": np.take(own, rows["arm"]) for heading, own in columns.items()}
    return pd.DataFrame(design | {"DA:ALL": rows["time"].to_numpy()} | {f"DV:{n}": rows[n].to_numpy() for n in NODES})


@pytest.mark.parametrize(
    "columns",
    [
        {"HepG2:CellLine": [1] * 4, "EGF": [0, 1, 0, 1], "MEKi": [0, 0, 1, 1]},
        {"EGF:Stimuli": [0, 1, 0, 1], "MEK:Inhibitors": [0, 0, 1, 1]},
        {"NOCYTO": [1, 0, 1, 0], "EGF": [0, 1, 0, 1], "NOINHIB": [1, 1, 0, 0], "MEKi": [0, 0, 1, 1]},
        {"NO-CYTO": [1, 0, 1, 0], "EGF": [0, 1, 0, 1], "NO-INHIB": [1, 1, 0, 0], "MEKi": [0, 0, 1, 1]},
    ],
)
@pytest.mark.parametrize("starts", [{0: 0, 1: 0, 2: 0, 3: 0}, {0: 0, 1: 0, 2: 2, 3: 2}], ids=["one", "inhibited"])
def test_midas_courses_share_their_start(columns, starts, read_files):
    rows = samples(arm=range(4), replicates=1)
    data = read_files({"MD.csv": midas(rows[(rows["time"] > 0) | rows["arm"].isin(starts.values())], columns)})
    courses = courses_by(data, started(rows, starts), "arm")
    assert [sorted(c.treatments) for c in courses.values()] == [[], ["EGF"], ["MEKi"], ["EGF", "MEKi"]]
    assert data.targets == {"MEKi": ("MEK",)}


@pytest.mark.parametrize("kind", ["CellLine", "CellType", "cellline"])
def test_each_midas_cell_line_has_its_own_start(kind, read_files):
    rows = samples(arm=range(4), replicates=1)
    columns = {f"A:{kind}": [1, 1, 0, 0], f"B:{kind}": [0, 0, 1, 1], "EGF": [0, 1, 0, 1]}
    data = read_files({"MD.csv": midas(rows[(rows["time"] > 0) | (rows["arm"] % 2 == 0)], columns)})
    courses = courses_by(data, started(rows, {0: 0, 1: 0, 2: 2, 3: 2}), "arm")
    assert [course.context for course in courses.values()] == ["A", "A", "B", "B"] and data.treatments == ("EGF",)


@pytest.mark.parametrize("below", ["", ",,,HUGO ID,RAF1,MAP2K1,MAPK1\n"])
def test_hpn_names_its_nodes_above_the_headings(below, read_files):
    rows = samples(arm=range(4), replicates=1)
    kept = rows[(rows["time"] == 0) == (rows["arm"] % 2 == 0)]
    design = ["DMSO,", "DMSO,EGF", "drugA_drugB,", "drugA_drugB,EGF"]
    lines = (f"BT20,{design[r['arm']]},{r['time']}min,{r['RAF']},{r['MEK']},{r['ERK']}\n" for r in records(kept))
    top = f",,,Slide ID,a,b,c\n,,,Antibody Name,RAF,MEK,ERK\n{below}Cell Line,Inhibitor,Stimulus,Timepoint,,,\n"
    courses = courses_by(read_files({"data.csv": top + "".join(lines)}), started(rows, {1: 0, 3: 2}), "arm")
    assert sorted(courses[3].treatments) == ["EGF", "drugA", "drugB"]


@pytest.mark.parametrize(
    "lines",
    [
        {"title": "sample {n}", "characteristics_ch1": "infection: {arm}", "characteristics_ch1 ": "time: {time} h"},
        {"title": "s{n}", "characteristics_ch1": "agent: {arm}", "characteristics_ch1 ": "time point (hours): {time}"},
        {"title": "s{n}", "characteristics_ch1": "agent: {arm}", "characteristics_ch1 ": "treatment time: {time}h"},
        {"title": "{arm}, {time}h, biological rep{replicate}", "characteristics_ch1": "tissue: lung"},
        {"title": "{arm}_{time}h_{replicate}", "source_name_ch1": "lung"},
        {"title": "s{n}", "source_name_ch1": "{arm} {time} h"},
    ],
)
def test_a_geo_series_matrix(lines, read_files):
    rows = samples(arm=["mock", "virus"])
    text = tabs(
        ["!Series_title", '"A time course"'],
        *([f"!Sample_{kind}", *(f'"{c}"' for c in matrix(rows, own).columns[1:])] for kind, own in lines.items()),
        ["!series_matrix_table_begin"],
    )
    text += matrix(rows, "GSM{n}").rename(columns={"gene": "ID_REF"}).to_csv(sep="\t", index=False, quoting=2)
    courses_by(read_files({"GSE1_series_matrix.txt": text + "!series_matrix_table_end\n"}), rows, "arm")


@pytest.mark.parametrize("sheet", [False, True])
@pytest.mark.parametrize("quantity", ["LFQ intensity ", "LFQ.intensity.", "Intensity "])
def test_maxquant(quantity, sheet, read_files):
    rows, name = samples(), "S{n:02}" if sheet else "{time}h_{replicate}"
    values = matrix(rows, quantity + name).set_index("gene")
    values.loc["decoy"], values.loc["KRT1"], values.iloc[1, 0] = range(1, 7), range(2, 8), 0
    table = pd.DataFrame(
        {"Protein IDs": ["P1;P9", "P2", "P3", "REV__P4", "P5"], "Gene names": ["RAF;RAF1", "MEK", "ERK", "", "KRT1"]}
    ).assign(Peptides=range(5), Intensity=range(5), **{"Potential contaminant": ["", "", "", "", "+"]})
    files = {"proteinGroups.txt": pd.concat([table, values.reset_index(drop=True)], axis=1)}
    data = read_files(files | ({"sheet.csv": with_sheet(rows)["sheet.csv"]} if sheet else {}))
    assert np.isnan(data.courses[0].values[0, 0, 1])
    data.courses[0].values[0, 0, 1] = rows["MEK"][0]
    courses_by(data, rows)


def counted(**factors):
    rows = samples(**factors)
    return rows.assign(**{node: (rows[node] * 160).astype(int) for node in NODES})


def test_featurecounts(read_files):
    values = matrix(rows := counted(), "aligned/S{n:02}.sorted.bam").rename(columns={"gene": "Geneid"})
    about = pd.DataFrame({"Chr": "1;1", "Start": [5, 70, 900], "End": "9;80", "Strand": "+;+", "Length": [7, 8, 9]})
    table = pd.concat([values.iloc[:, :1], about, values.iloc[:, 1:]], axis=1)
    text = '# Program:featureCounts v2.0.6; Command:"featureCounts" "-a"\n' + table.to_csv(sep="\t", index=False)
    courses_by(read_files({"counts.txt": text, "sheet.csv": with_sheet(rows)["sheet.csv"]}), rows)


ONE_SAMPLE = {
    "{}_ReadsPerGene.out.tab": lambda row: tabs(
        *([f"N_{kind}", 900, 900, 900] for kind in ("unmapped", "multimapping", "noFeature", "ambiguous")),
        *([node, row[node] + 3, 3, row[node]] for node in NODES),
    ),
    "{}.htseq.txt": lambda row: tabs(*([n, row[n]] for n in NODES), ["__no_feature", 900], ["__ambiguous", 7]),
    "salmon/{}/quant.sf": lambda row: tabs(
        ["Name", "Length", "EffectiveLength", "TPM", "NumReads"], *([n, 900, 750.5, 1.5, row[n]] for n in NODES)
    ),
    "{}/abundance.tsv": lambda row: tabs(
        ["target_id", "length", "eff_length", "est_counts", "tpm"], *([n, 900, 750.5, row[n], 1.5] for n in NODES)
    ),
}


@pytest.mark.parametrize("sheet", [False, True])
@pytest.mark.parametrize("path", ONE_SAMPLE)
def test_a_file_of_counts_for_each_sample(path, sheet, read_files):
    rows = counted(arm=["mock", "virus"])
    names = matrix(rows, "S{n:02}" if sheet else "{arm}_{time}h_{replicate}").columns[1:]
    files = {path.format(name): ONE_SAMPLE[path](row) for name, row in zip(names, records(rows), strict=True)}
    courses_by(read_files(files | ({"sheet.csv": with_sheet(rows)["sheet.csv"]} if sheet else {})), rows, "arm")


@pytest.mark.parametrize("extra", ["N_unmapped", "N_noFeature", "__no_feature", "__alignment_not_unique"])
def test_reads_of_no_gene_are_no_node(extra, read_files):
    values = matrix(rows := counted(), "{time}h_{replicate}")
    values.loc[3] = [extra, *range(6)]
    courses_by(read_files({"counts.tsv": values}), rows)


def plate(rows, clock):
    wells = rows.assign(row=rows["arm"].map({"dark": "A", "light": "B"})).pivot(
        index="time", columns="row", values=NODES
    )
    wells.columns = [f"{row}{NODES.index(node) + 1}" for node, row in wells.columns]
    return wells.assign(**{"T° 600": [37.0, 37.1, 36.9]}).set_axis(clock).rename_axis("Time").reset_index()


LAYOUTS = {
    "list": pd.DataFrame({"Well": ["A1", "A2", "A3", "B1", "B2", "B3"], "gene": NODES * 2}).assign(
        condition=["dark"] * 3 + ["light"] * 3
    ),
    "padded": pd.DataFrame({"well": ["A01", "A02", "A03", "B01", "B02", "B03"], "Reporter": NODES * 2}).assign(
        medium=["dark"] * 3 + ["light"] * 3
    ),
    "grids": "gene,1,2,3\nA,RAF,MEK,ERK\nB,RAF,MEK,ERK\n\ncondition,1,2,3\nA,dark,dark,dark\nB,light,light,light\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("last", ["32:00:00", "1.08:00:00", "1 day, 8:00:00"])
def test_a_plate_with_its_layout(layout, last, read_files):
    rows = samples(times=(0, 640, 1920), replicates=1, arm=["dark", "light"])
    top = "Software Version\t3.11\nDate\t1/2/2024\nTime\t10:32:00\n\n600\n\n"
    text = top + plate(rows, ["0:00:00", "10:40:00", last]).to_csv(sep="\t", index=False)
    courses_by(read_files({"plate.txt": text, "layout.csv": LAYOUTS[layout]}, samples="layout.csv"), rows, "arm")


def test_a_layout_of_blank_wells_is_refused(read_files):
    files = {
        "plate.csv": "Time,A1,A2\n0,1.1,0.7\n10,2.6,1.3\n",
        "layout.csv": "well,gene,condition\nA1,,dark\nA2,,dark\n",
    }
    with pytest.raises(InputError, match=r"layout.csv leaves every well"):
        read_files(files, samples="layout.csv")


@pytest.mark.parametrize("layout", [False, True])
def test_a_plate_with_a_row_for_each_well(layout, read_files):
    rows = samples(times=(0, 600, 1200), replicates=1, arm=["dark", "light"])
    wells = plate(rows, rows["time"][:3]).iloc[:, 1:-1]
    text = tabs(["Cycle Nr.", 1, 2, 3], ["Time [s]", 0, 600, 1200], ["Temp. [°C]", 37, 37.1, 36.9])
    text += tabs(*([well, *own] for well, own in wells.items()))
    if layout:
        courses_by(read_files({"plate.txt": text, "layout.csv": LAYOUTS["list"]}, samples="layout.csv"), rows, "arm")
    else:
        assert read_files({"plate.txt": text}).nodes == tuple(wells)


def test_the_inferelator_chains_its_samples(read_files):
    rows = samples(times=(0, 10, 30), replicates=1, arm=["a", "b"])
    sheet = pd.DataFrame({"isTs": "TRUE", "is1stLast": list("fml" * 2), "condName": [f"c{n}" for n in range(1, 7)]})
    sheet = sheet.assign(prevCol=["NA", "c1", "c2", "NA", "c4", "c5"], **{"del.t": ["NA", 10, 20] * 2})
    sheet.loc[6] = "FALSE", "e", "c7", "NA", "NA"
    files = {"expression.tsv": matrix(rows, "c{n}").assign(c7=1.5), "meta_data.tsv": sheet[::-1]}
    courses_by(read_files(files), rows, "arm")
    with pytest.raises(InputError, match="runs in a circle"):
        read_files(
            files | {"meta_data.tsv": sheet.assign(prevCol=["c3", *sheet["prevCol"][1:]]).replace({"del.t": "NA"}, 5)}
        )


@pytest.mark.parametrize(
    ("files", "nodes", "courses", "times", "scale"),
    [
        (["hpn/MCF7_main.csv"], 41, 32, [0, 5, 15, 30, 60, 120, 240], "linear"),
        (["hpn/BT20_main_Test.csv"], 48, 16, [0, 5, 15, 30, 60, 120, 240], "linear"),
        (["hpn_insilico/MD_insilico.csv"], 20, 20, [0, 1, 2, 4, 6, 10, 15, 30, 45, 60, 120], "linear"),
        (["thp1/single_cell_kouno_data.csv"], 45, 1, [0, 1, 6, 12, 24, 48, 72, 96], "log"),
        (["renge/hipsc.h5ad"], 103, 8, [2, 3, 4, 5], "log"),
        (["yeast/vignette.rda"], 100, 1, [0, 10, 20, 30, 40, 50], "log"),
        (["cdiff/counts.txt", "cdiff/metadata.txt"], 22, 5, [0.75, 1, 2, 3, 4, 6, 8, 10, 14], "linear"),
        (["cytometry/median_phospho_data.csv"], 37, 298, [0, 5.5, 7, 9, 13, 17, 23, 30, 40, 60], "log"),
    ],
)
def test_published_files_need_no_options(files, nodes, courses, times, scale, public_data):
    if files[0].endswith(".h5ad"):
        pytest.importorskip("anndata")
    data = netcourse.read([public_data / "measured" / name for name in files])
    assert (len(data.nodes), len(data.courses), data.scale) == (nodes, courses, scale)
    assert data.courses[0].times[: len(times)].tolist() == times


def test_prism_puts_one_heading_over_a_node_s_replicates(read_files):
    rows = samples(replicates=3)
    grid = rows.pivot(index="time", columns="replicate").reset_index()
    headings = ["Time", *(name for node in NODES for name in (node, "", ""))]
    courses_by(read_files({"prism.txt": tabs(headings, *grid.to_numpy())}), rows)
