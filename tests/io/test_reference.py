import numpy as np
import pytest

from netcourse import InputError
from netcourse.io.reference import read_names, read_network, read_result

SIGNED = {
    "a.csv": "Gene1,Gene2,Type\nA,B,+\nb,C,-\nB,C,-\n",
    "b.tsv": "A\tB\t1\nB\tC\t-1\nC\tA\t0\n",
    "c.csv": "Known edges\nSign;Target;Source\nactivation;B;A\nrepression;C;B\n",
    "d.sif": "A activates B\nB inhibits C\nC\n",
    "e.txt": "A\t1\tB\nB\t-1\tC\n",
    "f.tsv": "source\ttarget\tweight\tcalled\nA\tB\t1\tTrue\nB\tC\t-1\tTrue\nC\tA\t0.3\tFalse\n",
}
UNSIGNED = {"a.tsv": "A\tB\t1\nB\tC\t1\nC\tA\t0\n", "b.csv": "A,B\nB,C\n", "c.sif": "A\tpd\tB\nB\tpd\tC\n"}


@pytest.mark.parametrize(("files", "signs"), [(SIGNED, [1, -1]), (UNSIGNED, [np.nan, np.nan])])
def test_every_kind_of_edge_list_gives_the_chain(files, signs, tmp_path):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
        network = read_network(tmp_path / name)
        assert network.names == ("A", "B", "C"), name
        np.testing.assert_array_equal(network.weight, np.diag(signs, k=-1), name)
        np.testing.assert_array_equal(network.called, np.eye(3, k=-1, dtype=bool), name)


def test_the_given_nodes_set_the_order_and_drop_other_edges(tmp_path):
    (tmp_path / "a.csv").write_text("A,B\nB,C\n")
    assert read_network(tmp_path / "a.csv", ["b", "a"]).called.tolist() == [[False, True], [False, False]]


@pytest.mark.parametrize("text", ["A,B,1\nB,C,(1)\n", "A,B\nC\nB,C\n"])
def test_a_faulty_line_is_named(text, tmp_path):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match="line 2"):
        read_network(tmp_path / "a.csv")


@pytest.mark.parametrize("text", ["Gene\nERK\n\np38 MAPK\n", "ERK, p38 MAPK\n", "ERK\tkinase\np38 MAPK\tkinase\n"])
def test_lists_of_names(text, tmp_path):
    (tmp_path / "a.txt").write_text(text)
    assert read_names(tmp_path / "a.txt") == ["ERK", "p38 MAPK"]


def result_of(pairs, folder):
    (folder / "edges.csv").write_text("source,target,score,called\n" + "".join(f"{pair},0.9,True\n" for pair in pairs))
    return read_result(folder / "edges.csv")


@pytest.mark.parametrize("retyped", ["mek", "MEK."])
def test_a_retyped_name_in_a_result_is_the_same_node(retyped, tmp_path):
    network = result_of([f"RAF,{retyped}", "MEK,RAF", "MEK,ERK"], tmp_path)
    assert network.names == ("ERK", "MEK", "RAF") and network.called[1, 2]


@pytest.mark.parametrize("pairs", [["dl,Dl", "N,dl"], ["dl,N", "Dl,N"], ["N,dl", "N,Dl"]])
def test_genes_that_differ_only_in_case_stay_apart_in_a_result(pairs, tmp_path):
    assert set(result_of(pairs, tmp_path).names) == {"dl", "Dl", "N"}


def test_a_result_without_a_name_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"line 3.*name is missing"):
        result_of(["RAF,MEK", "MEK,"], tmp_path)
