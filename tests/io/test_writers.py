import dataclasses
import json
import zipfile
from pathlib import Path

import libsbml
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import netcourse
from netcourse import Course, InputError, Network, TimeCourses
from netcourse.core.dynamics import LinearDynamics
from netcourse.core.findings import Check, Finding
from netcourse.core.network import ContextEdges
from netcourse.io.folder import write_folder
from netcourse.io.record import save
from netcourse.io.reference import read_network, read_result

NAMES = ("=1+1", "NA", "p38 <α>", "time")
STORED = Path(__file__).with_name("fit-version-1.npz")


def small_network():
    """The network in the stored record: never change one without the other."""
    weight = -np.eye(4) + np.diag([0.5, -0.25, 0], k=-1)
    ones = np.ones((2, 4))
    dynamics = LinearDynamics(np.stack([weight, 2 * weight]), ones, 2 * ones, ones[..., None], 3 * ones, ones / 8)
    values = np.where(np.eye(3, 4), np.nan, np.arange(12).reshape(3, 4))[None]
    course = Course("one", np.arange(3.0), values, {"NA": np.nan}, {"drug": np.array([True, False, False])})
    network = Network.of(
        NAMES,
        called=weight != 0,
        weight=weight,
        lower=weight - 0.125,
        score=abs(weight),
        flags={"bound": np.eye(4, k=3, dtype=bool)},
        diagnostics={"method": "dlmra", "sse": 0.5},
        dynamics=dynamics,
    )
    return dataclasses.replace(network, data=TimeCourses(NAMES, (course,), "log", "h", ("A note.",)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_folder(small_network(), {}, {}, folder := tmp_path_factory.mktemp("results"))
    return folder


def test_a_record_reopens_whole_and_so_does_one_of_version_1(folder):
    for path in (folder, folder / "fit.npz", STORED):
        expected = dataclasses.asdict(small_network()) | {"anchored": path != STORED}
        np.testing.assert_equal(dataclasses.asdict(netcourse.load(path)), expected)


def test_a_record_keeps_contexts_doses_batches_and_checks(tmp_path):
    network = small_network()
    course = dataclasses.replace(
        network.data.courses[0],
        treatments={"drug": np.array([0, 0.1, 10])},
        context="MCF7",
        batches=np.array([["gel 1", "gel 1", "gel 2"]]),
        censored=network.data.courses[0].values < 2,
    )
    network = dataclasses.replace(
        network,
        data=dataclasses.replace(network.data, courses=(course,), targets={"drug": ("NA",)}, single_cells=True),
        linked=network.score / 2,
        reality_checks=(Check("held-out error", np.nan, "not possible", "Add an experiment."),),
        by_context=ContextEdges(*np.random.default_rng(0).random((3, 1, 4, 4))),
        findings=(Finding("unsettled", "warning", "The fit did not settle."),),
        fitted_scale="linear",
    )
    save(network, tmp_path / "fit.npz")
    np.testing.assert_equal(dataclasses.asdict(netcourse.load(tmp_path)), dataclasses.asdict(network))


def test_a_network_without_data_or_dynamics_can_be_recorded(tmp_path):
    save(bare := Network.of(["a"], called=np.ones((1, 1), bool)), tmp_path / "fit.npz")
    np.testing.assert_equal(dataclasses.asdict(netcourse.load(tmp_path)), dataclasses.asdict(bare))


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 99}, "version 99"), ({"dynamics": "other.package:Model"}, "lacks"), ({"nodes": None}, "damaged")],
)
def test_a_record_that_cannot_be_opened_says_why(change, cause, tmp_path):
    with zipfile.ZipFile(STORED) as stored, zipfile.ZipFile(tmp_path / "fit.npz", "w") as changed:
        for name in stored.namelist():
            content = stored.read(name)
            changed.writestr(name, json.dumps(json.loads(content) | change) if name == "record.json" else content)
    with pytest.raises(InputError, match=cause):
        netcourse.load(tmp_path)


def test_other_files_are_no_records(folder):
    for path in (folder / "edges.tsv", folder / "report.html", folder / "absent"):
        with pytest.raises(InputError, match="netcourse infer"):
            netcourse.load(path)


def test_tables_hold_no_formula_and_read_back_unchanged(folder):
    edges = pd.read_csv(folder / "edges.tsv", sep="\t", keep_default_na=False)
    assert edges["source"][0] == "'=1+1" and edges["weight"][0] == -1
    again = read_result(folder / "edges.tsv")
    assert again.names == NAMES
    np.testing.assert_equal((again.weight, again.called), (small_network().weight, small_network().called))


def test_graph_files_hold_the_called_edges_between_nodes(folder):
    graph = nx.read_graphml(folder / "network.graphml")
    assert tuple(graph) == NAMES and graph.is_directed()
    assert list(graph.edges(data="weight")) == [("=1+1", "NA", 0.5), ("NA", "p38 <α>", -0.25)]
    from_sif = read_network(folder / "network.sif")
    assert from_sif.names == NAMES
    np.testing.assert_array_equal(from_sif.weight, np.diag([1, -1, 0], k=-1))


def test_the_sbml_keeps_awkward_names(folder):
    model = libsbml.readSBMLFromString((folder / "model.xml").read_text(encoding="utf-8")).getModel()
    assert tuple(species.getName() for species in model.getListOfSpecies()) == NAMES


def test_nonlinear_dynamics_are_recorded_and_written_too(study, tmp_path):
    network = netcourse.infer(study.select(["RAF", "MEK", "ERK"]), "bayes")
    write_folder(network, {}, {}, tmp_path)
    np.testing.assert_equal(dataclasses.asdict(netcourse.load(tmp_path).dynamics), dataclasses.asdict(network.dynamics))
    assert libsbml.readSBML(str(tmp_path / "model.xml")).getModel().getNumSpecies() == 3
