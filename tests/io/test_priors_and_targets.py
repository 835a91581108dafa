"""Pathway maps and drugs' targets, as people keep them."""

import pandas as pd
import pytest

from netcourse import InputError
from netcourse.io.parsing.targets import stated_targets
from netcourse.io.priors import read_prior

OMNIPATH = (
    "source\ttarget\tsource_genesymbol\ttarget_genesymbol\tis_directed\tconsensus_stimulation\tconsensus_inhibition\n"
    "P1\tP2\tRAF\tMEK\tTrue\tTrue\tFalse\nP3\tP1\tERK\tRAF\t1\t0\t1\n"
)
NONE = -1


@pytest.fixture
def saved(tmp_path):
    def save(text, name="a.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("name", "text", "scores", "signs"),
    [
        ("a.csv", "source,target,score,sign\nRAF,MEK,0.9,+\nERK,RAF,0.4,-\n", [0.9, 0.4], [1, -1]),
        ("a.csv", "Source;Target;Score;Sign\nRaf;Mek;0,9;1\nErk;Raf;40%;0\n", [0.9, 0.4], [1, 0]),
        ("a.csv", "source,target,weight\nRAF,MEK,0.9\nERK,RAF,-0.4\n", [0.9, 0.4], [1, -1]),
        ("a.csv", "source,target,weight,sign\nRAF,MEK,1,1\nERK,RAF,1,-1\n", [NONE, NONE], [1, -1]),
        ("a.csv", "source,target,sign\nRAF,MEK,1\nERK,RAF,1\n", [NONE, NONE], [1, 1]),
        ("a.csv", "RAF,MEK,0.9\nERK,RAF,0.4\n", [0.9, 0.4], [0, 0]),
        ("a.csv", "RAF,MEK,1\nERK,RAF,0\n", [NONE, 0], [0, 0]),
        ("a.csv", "tf,confidence,target,mor\nRAF,A,MEK,1\nERK,C,RAF,-1\n", [0.9, 0.5], [1, -1]),
        ("a.csv", "Upstream,Downstream,Effect\nRAF,MEK,activates\nERK,RAF,inhibits\n", [NONE, NONE], [1, -1]),
        ("a.txt", "protein1 protein2 combined_score\nRAF MEK 900\nERK RAF 450\n", [1, 0.5], [0, 0]),
        ("a.tsv", OMNIPATH, [NONE, NONE], [1, -1]),
        ("a.sif", "source\tinteraction\ttarget\nRAF\t1\tMEK\nERK\t-1\tRAF\n", [NONE, NONE], [1, -1]),
        ("a.sif", "RAF -> MEK\nERK -| RAF\n", [NONE, NONE], [1, -1]),
        ("a.txt", "RAF -> MEK\nERK -| RAF\n", [NONE, NONE], [1, -1]),
        ("a.eda", "EdgeScore\nRAF (1) MEK = 0.5\nERK (1) RAF = 0.25\n", [0.5, 0.25], [0, 0]),
    ],
)
def test_a_map_keeps_its_scores_and_signs(name, text, scores, signs, saved):
    prior = read_prior(saved(text, name), ["pRAF", "p-MEK", "ERK"]).fillna(NONE)
    assert prior.to_dict("list") == {
        "source": ["pRAF", "ERK"],
        "target": ["p-MEK", "pRAF"],
        "score": scores,
        "sign": signs,
    }


def test_a_protein_stands_for_its_sites_and_unmeasured_nodes_stay():
    table = pd.DataFrame({"source": ["PI3K", "PDK1"], "target": ["PDK1", "AKT"]})
    assert read_prior(table, ["AKT_pS473", "AKT_pT308"])["target"].tolist() == ["PDK1", "AKT_pS473", "AKT_pT308"]


def test_a_line_may_list_several_targets(saved):
    prior = read_prior(saved("A,1,B,C\nB,-1,C,\n"))
    assert prior[["source", "target", "sign"]].to_numpy().tolist() == [["A", "B", 1], ["A", "C", 1], ["B", "C", -1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",A,B\nA,0,1\nB,-1,0\n", "is a matrix"),
        ("0,1,0,0,1\n" * 5, "is a matrix"),
        ("source,target\n", "lists no edges"),
        ("source,target,score\nA,B,sure\n", "line 2: 'sure' is not a score"),
    ],
)
def test_what_is_no_map_is_refused(text, message, saved):
    with pytest.raises(InputError, match=message):
        read_prior(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        "PD 98059,MEK1,MEK2\nPLX,RAF\n",
        "PD 98059=MEK1,MEK2\nPLX=RAF\n",
        "PD 98059=MEK1;MEK2\nPLX = RAF\n",
        "PD 98059: MEK1, MEK2\nPLX: RAF\n",
        "Our drugs\ndrug,target\nPD 98059,MEK1\nPLX,RAF\nPD 98059,MEK2\n",
        "drug,target\nPD 98059,MEK1\n,MEK2\nPLX,RAF\n",
        "drug,target\nPD 98059,MEK1,MEK2\nPLX,RAF\n",
        "Name,Blocks\nPD 98059,MEK1;MEK2\nPLX,RAF\n",
        'Targets,Dose,Inhibitor,Comment\n"MEK1, MEK2",10,PD 98059,new stock\nRAF,1,PLX,\n',
        "drug,target 1,target 2\nPD 98059,MEK1,MEK2\nPLX,RAF,NA\n",
    ],
)
def test_a_file_of_targets(text, saved):
    assert stated_targets(saved(text)) == {"PD 98059": ["MEK1", "MEK2"], "PLX": ["RAF"]}


def test_a_drug_without_targets(saved):
    assert stated_targets(saved("drug,target\nPLX,RAF\nPD173074,\n")) == {"PLX": ["RAF"], "PD173074": []}
    with pytest.raises(InputError, match="line 2: 'U0126' has no target"):
        stated_targets(saved("PLX,RAF\nU0126\n"))
