"""AnnData and .h5ad files, whose rows are cells."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import netcourse
from netcourse.io.parsing import annotated

anndata = pytest.importorskip("anndata")
GENES = ["SOX2", "NANOG", "MYC", "KLF4"]
DAYS = np.tile([0, 2, 4], 80)
VALUES = np.random.default_rng(0).gamma(2, 50, (len(DAYS), len(GENES)))


def cells(values=VALUES, **obs):
    table = pd.DataFrame({"day": DAYS, **obs}, index=[f"cell{n}" for n in range(len(DAYS))])
    return anndata.AnnData(values, obs=table, var=pd.DataFrame(index=GENES))


@pytest.mark.parametrize("backed", [False, True])
@pytest.mark.parametrize("storage", [np.array, sparse.csr_matrix, sparse.csc_matrix])
def test_a_large_matrix_is_read_in_blocks_however_it_is_stored(storage, backed, tmp_path, monkeypatch):
    monkeypatch.setattr(annotated, "_HELD_WHOLE", 100)
    monkeypatch.setattr(annotated, "_BLOCK", 300)
    cells(storage(VALUES)).write_h5ad(path := tmp_path / "cells.h5ad")
    data = netcourse.read(anndata.read_h5ad(path, backed="r") if backed else path, nodes=["NANOG", "KLF4"])
    assert data.single_cells and data.nodes == ("NANOG", "KLF4") and data.time_unit == "d"
    np.testing.assert_allclose(data.courses[0].mean, pd.DataFrame(VALUES[:, [1, 3]]).groupby(DAYS).mean())


@pytest.mark.parametrize(
    ("heading", "labels"),
    [
        ("perturbation", ["control", "control", "SOX2", "SOX2_MYC"]),
        ("gene", ["non-targeting", "AAVS1", "SOX2", "SOX2;MYC"]),
        ("guide_ID", ["NTg1", "NTg2", "SOX2g1", "SOX2g2|MYCg1"]),
        ("sgRNA", ["sgNT1", "sgGFP", "sgSOX2.1", "sgSOX2_2,sgMYC_1"]),
        ("feature_call", ["NT-1", "NT-2", "SOX2-1", "SOX2-2|MYC-1"]),
        ("condition", ["ctrl", "ctrl", "SOX2+ctrl", "SOX2+MYC"]),
    ],
)
def test_each_cell_has_its_own_knockouts(heading, labels):
    data = netcourse.read(cells(**{heading: pd.Categorical(np.repeat(labels, 60))}))
    courses = {tuple(course.perturbed): course for course in data.courses}
    assert len(data.courses) == 3 and not data.treatments
    for nodes, rows in {(): slice(120), ("SOX2",): slice(120, 180), ("MYC", "SOX2"): slice(180, 240)}.items():
        np.testing.assert_allclose(courses[nodes].mean, pd.DataFrame(VALUES[rows]).groupby(DAYS[rows]).mean())


def test_a_condition_that_is_named_as_a_gene_may_be_a_ligand():
    data = netcourse.read(cells(condition=np.repeat(["control", "MYC"], 120)))
    assert len(data.courses) == 2 and not any(course.perturbed for course in data.courses)
