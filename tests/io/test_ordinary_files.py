"""Files as people save them give the values of a clean one, or a message that names the cause."""

import numpy as np
import pandas as pd
import pytest

import netcourse
from netcourse import InputError

CLEAN = "time,A,B\n0,1.5,1200.25\n30,2.5,-3\n120,0.5,\n"
MESSY = {
    "semicolons": "time;A;B\n0;1,5;1.200,25\n30;2,5;-3\n120;0,5;\n",
    "thousands": 'time,A,B\n0,1.5,"1,200.25"\n30,2.5,−3\n120,0.5,n.d.\n',
    "title and total": "Run 3, May\nsep=,\n\ntime,A,B\n0,1.5,1200.25\n,,\n30,2.5,-3\n120,0.5,NA\nTotal,4.5,1197\n",
    "comments": "# a, b\ntime,A,B\n0,1.5,1200.25\n# paused\n30,2.5,-3\n120,0.5,#DIV/0!\nExported by a reader\n",
    "an instrument's preamble": "Date,1/2/2024\nTime,10:32\nReader,x\nGain,5\nUser,me\n" + CLEAN,
    "units": " TIME (min) , A , B \r\n2h,0.5,NaN\r\n0,1.5,1200.25\r\n30 min,2.5,-3\r\n",
    "clock": "Time\tA\tB\n0:00\t1.5\t1200.25\n0:30\t2.5\t-3\n2:00:00\t0.5\t-\n",
    "row of units": "time,A,B\nmin,nM,nM\n0,1.5,1200.25\n30,2.5,-3\n120,0.5,\n",
    "spaces": "time  A    B\n0     1.5  1200.25\n30    2.5  -3\n120   0.5  NA\n",
    "R's row names": 'time,A,B\n"1",0,1.5,1200.25\n"2",30,2.5,-3\n"3",120,0.5,NA\n',
    "pandas' index": ",time,A,B\n0,0,1.5,1200.25\n1,30,2.5,-3\n2,120,0.5,\n",
    "bookkeeping": "time,A,A_sd,B,Well,lane,who,actin\n0,1.5,.1,1200.25,1,1,x,1\n"
    "30,2.5,.2,-3,2,1,y,1\n120,.5,.3,,3,2,x,1\n",
    "a pasted row": "time,A,B\n0,1.5,1200.25\n30,2.5,-3\n120,0.5,\n30,2.5,-3\n",
    "genes in rows": "Gene,t0,t30,t120,mean\nA,1.5,2.5,0.5,1.5\nB,1200.25,-3,,598\n",
    "time across": "time,0,30,120\nA,1.5,2.5,0.5\nB,1200.25,-3,\n",
}

REFUSED = {
    "": "is empty",
    "time,A\n": "no rows of data",
    "time,A,B\n0,1,2\n": "line 2: the experiment 'course' has one time point",
    "time,A,B\n0,1,2\n\n1,low,3\n2,1,2\n": r"line 4, column 2 \(A\): 'low' is not a number",
    "time,A,B\n0,1,2\n1,2,-inf\n": r"line 3, column 3 \(B\): the value is infinite",
    "time,A,A\n0,1,2\n1,2,3\n": "column 2 and column 3: the node name 'A' is repeated",
    "gene,0,1\n1-Mar,1,2\n1-Mar,2,3\n": "line 2 and line 3: the node name '1-Mar' is repeated",
    "time,perturbed,ERK\n0,EKR,1\n1,EKR,2\n": "line 2: Unknown perturbed node 'EKR'. Did you mean 'ERK'",
    "time,perturbed,remaining,A\n0,A,20,1\n1,A,20,2\n": "fraction from 0 to 1",
    "experiment,time,perturbed,A\nx,0,,1\nx,1,A,2\n": "line 3: 'perturbed' or 'remaining' changes",
    'time,A\n0,"1,234"\n1,987\n': "line 2.*decimals or thousands.*--decimal",
    "time;A\n0;1.234\n1;987\n": "decimals or thousands",
    "gene\t0h\t1h\nA\t536\t1.800\nB\t1.429\t977\n": "decimals or thousands",
    "time,A,B\n0,1,2\n1,2,5,3\n": "line 3, column 4: this number has no heading",
    "time,A,B\n0,1,2\n1,3\n2,1,1\n": "line 3, column 3.*the line ends",
    'time,A,note\n0,1,"open\n1,2,x\n2,3,y\n3,3,z\n': "line 2: a quotation mark",
    "time,A\n0,1\n30,2\n2h,3\n": "line 3: the time 30 has no unit",
    "time,A\n2024-01-01,1\n2024-01-02,2\n": "'2024-01-01' is not a time",
    "time,A\n1,1\n0,2\n2,3\n1,4\n0,5\n2,6\n": "line 5: the time 1 comes again",
    "replicate,time,A\n1,0,1\n1,1,2\n1,0,5\n1,1,6\n": "line 4: the time 0 comes again",
    "gene,0_1,0_2,30_1\nA,1,2,3\nB,2,3,5\n": "its headings are not times",
    "well,x1,x2\na,1,2\nb,2,3\n": "no column headed 'time'",
    "A,B\n1,2\n3,4\n": "no column headed 'time'",
    "T,B\n1.3,2\n3.1,4\n": "T may be a node or the time",
    "gene,baseline,1h,2h\nA,1,2,3\nB,2,3,5\n": "'baseline' is not a time",
    "time,A,time,B\n0,1,0,2\n1,2,5,3\n": "both give the time",
    "time,A\n0,1\n1,1\n": "no node that is kept changes",
    "time,A\n0,NA\n1,NA\n": "holds no measurements",
    "\0\1\2": "not a table",
    "PK\3\4 cut short": "cannot be opened as a workbook",
}


@pytest.mark.parametrize("kind", MESSY)
def test_a_messy_file_reads_as_the_clean_one(kind, read_text, assert_same):
    assert_same(read_text(MESSY[kind]), read_text(CLEAN))


@pytest.mark.parametrize("text", REFUSED)
def test_bad_input_names_the_file_and_the_cause(text, read_text):
    with pytest.raises(InputError, match=f"data.csv.*{REFUSED[text]}"):
        read_text(text)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [(name, encoding) for name in ("µg", "Größe", "é") for encoding in ("cp1252", "utf-8", "utf-8-sig", "utf-16")]
    + [("NF-κB", "utf-8"), ("核", "utf-16")],
)
def test_short_files_keep_their_accents(name, encoding, read_text):
    assert read_text(f"time,{name}\n0,1\n1,2\n", encoding).nodes == (name,)


@pytest.mark.parametrize(("decimal", "first"), [("point", 1234), ("comma", 1.234)])
def test_the_decimal_option_settles_doubt(decimal, first, read_text):
    assert read_text("time;A\n0;1,234\n1;987\n", decimal=decimal).courses[0].mean[0, 0] == first


def test_nodes_may_be_called_what_else_means_something(read_text):
    data = read_text("time,perturbed,NA,T,AGE,protein,signal\n0,NA,.1,.2,.3,.4,.5\n1,NA,.2,.3,.4,.5,.6\n")
    assert data.nodes == ("NA", "T", "AGE", "protein", "signal") and list(data.courses[0].perturbed) == ["NA"]


@pytest.mark.parametrize(
    "column", [{"cell line": ["HeLa", "A549"] * 3}, {"sample": ["WT", "KO"] * 3}, {"IPTG": [0, 10] * 3}]
)
def test_a_condition_in_another_column_is_not_pooled(column):
    data = netcourse.read(pd.DataFrame({"time": [0, 0, 1, 1, 2, 2], "A": np.arange(6) / 7} | column))
    assert data.nodes == ("A",) and [course.values.shape for course in data.courses] == [(1, 3, 1)] * 2


def test_doses_of_a_treatment_are_told_apart(read_text):
    rows = "".join(f"{time},EGF,{dose},{time + dose / 7}\n" for time in (0, 1) for dose in (0, 1, 10))
    data = read_text("time,treatment,dose,A\n" + rows)
    assert [data.doses(course)[0, 0] for course in data.courses] == [0, 1, 10]


@pytest.mark.parametrize("node", ["Membrane", "arm", "Culture", "Ligand"])
def test_a_column_of_measurements_is_a_node_whatever_its_heading_suggests(node, read_text):
    assert read_text(f"time,{node},B\n0,0.1,0.4\n1,0.5,0.2\n2,0.3,0.9\n").nodes == (node, "B")


def test_merged_cells_and_letter_case(read_text):
    data = read_text("Experiment,Perturbed,Time,Erk\nctrl,none,0,1\n,,1,2\nsi,ERK,0,.1\n,,1,.2\n")
    assert [(course.name, list(course.perturbed)) for course in data.courses] == [("ctrl", []), ("si", ["Erk"])]
    data = read_text("experiment,time,node,value\na,0,ERK,1\nA,0,AKT,2\na,1,erk,3\na,1,AKT,4\n")
    assert data.canonical().courses[0].values.tolist() == [[[2, 1], [4, 3]]]


@pytest.mark.parametrize("slip", ["hela", "HeLa.", "\uff28\uff45\uff2c\uff41"])
def test_a_label_is_one_however_it_is_typed(slip, read_text):
    data = read_text(f"cell line,time,A\n{slip},0,1\nHeLa,1,2\nHeLa,2,4\n")
    assert [(course.context, len(course.times)) for course in data.courses] == [("HeLa", 3)]


def test_the_notes_say_what_was_left_out(read_text):
    notes = " ".join(read_text(MESSY["bookkeeping"]).notes)
    assert all(name in notes for name in ("A_sd", "Well", "who", "actin"))
    assert "dates: 2-Sep" in " ".join(read_text("gene,0,1\n2-Sep,1,2\nA,2,3\n").notes)


def test_a_sheet_that_is_only_partly_filled_in(read_text):
    data = read_text("experiment,perturbed,remaining (%),time,A\nx,A,20,0,1\nx,A,20,1,2\ny,,,0,\ny,,,1,\n")
    assert [course.perturbed for course in data.courses] == [{"A": 0.2}] and "no values: y" in data.notes[1]


def test_a_workbook_whose_rows_were_never_split_is_told_so(tmp_path):
    pd.Series(["time,A,B", "0,1,2", "1,2.5,3"]).to_excel(tmp_path / "data.xlsx", header=False, index=False)
    with pytest.raises(InputError, match="all of each row in one cell"):
        netcourse.read(tmp_path / "data.xlsx")
