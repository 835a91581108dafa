"""The results of paper A that do not depend on noise, with the options that the study's config gives."""

from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy.io import loadmat

from netcourse import infer
from netcourse.core.plugins import MODELS
from netcourse.models._noise import add_noise
from study_a.fig4 import NEGLIGIBLE

CONFIG = Path(__file__).parents[2] / "config/studies/study_a.yaml"
EXPERIMENTS = yaml.safe_load(CONFIG.read_text(encoding="utf-8"))["studies"]["study_a"]["experiments"]


def fit(experiment, **point):
    block = EXPERIMENTS[experiment]
    data, truth = MODELS.load(block["model"])(np.random.default_rng(0), **block.get("options", {}), **point)
    return infer(data, "dlmra", **block["methods"]["dlmra"]["options"]), truth


def columns(network):
    return np.column_stack([network.basal, network.stimulus, network.weight])


def test_the_cascade_has_the_papers_pattern():
    found, truth = map(columns, fit("cascade"))
    kept = np.abs(found) >= NEGLIGIBLE * np.abs(found).max()
    np.testing.assert_array_equal(np.sign(found) * kept, truth)


def test_the_cascade_has_the_authors_estimate(public_data):
    saved = loadmat(public_data / "dlmra_authors/Fig4/HFdata.mat", simplify_cells=True)["preds0"]
    np.testing.assert_allclose(columns(fit("cascade")[0])[:, 1:].ravel(), saved, atol=3e-4)


@pytest.mark.parametrize("loop", range(1, 17))
def test_half_inhibition_gives_every_class(loop):
    found, truth = map(columns, fit("exact_loops", loop=loop, remaining=0.5))
    np.testing.assert_array_equal(np.sign(found), truth)


@pytest.mark.parametrize("loop", range(1, 17))
def test_full_inhibition_fails_on_f31_in_the_authors_five_loops(loop):
    found, truth = fit("exact_loops", loop=loop, remaining=0)
    wrong = np.argwhere(np.sign(found.weight) != truth.weight).tolist()
    assert wrong == ([[2, 0]] if loop in (1, 3, 6, 13, 16) else [])


def test_sum159_has_the_authors_rates():
    found, truth = fit("sum159")
    order = [found.names.index(state) for state in truth.names]
    saved = [[-0.5523, 0.0127, 0.0733], [0.4194, -0.0127, 0.6895], [0.1329, 0, -0.7628]]
    np.testing.assert_allclose(found.weight[np.ix_(order, order)], saved, atol=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_the_bounds_leave_no_rate_of_a_cell_state_with_the_wrong_sign(seed):
    rng, block = np.random.default_rng(seed), EXPERIMENTS["cells"]
    data, truth = MODELS.load(block["model"])(rng, points=3, **block["options"])
    found = infer(add_noise(data, rng, 0.5), "dlmra", **block["methods"]["dlmra"]["options"])
    assert found.weight.any() and (found.weight * truth.weight >= 0).all()
