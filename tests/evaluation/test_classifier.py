import numpy as np
import pytest
from scipy.io import loadmat

from netcourse.evaluation.classifier import WINDOWS, classify, window_roc
from netcourse.models import feed_forward_loop


def test_a_wider_window_calls_no_more():
    estimates = np.random.default_rng(0).normal(np.linspace(-3, 3, 40), size=(50, 40))
    classes = classify(estimates, WINDOWS)
    assert (classes[0] == np.sign(np.median(estimates, axis=0))).all()
    assert (np.diff(np.abs(classes), axis=0) <= 0).all()
    assert ((classes[-1] == 1) == (estimates > 0).all(axis=0)).all()


def test_separate_classes_have_an_area_of_one():
    exists = np.arange(40) < 20
    roc = window_roc(np.random.default_rng(0).normal(10 * exists, size=(50, 40)), exists)
    assert roc.area == pytest.approx(1)
    assert 50 < roc.working_window() < 75


@pytest.mark.parametrize(
    ("fits", "area", "window", "correct"),
    [("preds10", 0.986, 87, 0.953), ("preds20", 0.895, 81, 0.802), ("preds50", 0.920, 79, 0.813)],
)
def test_the_authors_saved_fits_give_the_papers_numbers(public_data, fits, area, window, correct):
    saved = loadmat(public_data / "dlmra_authors/Fig5_6_S6_S7/best_est.mat", simplify_cells=True)["best_est"]
    truths = [feed_forward_loop.simulate(np.random.default_rng(0), loop=loop).truth for loop in range(1, 17)]
    signs = np.concatenate([np.column_stack([t.basal + t.stimulus, t.weight]).ravel() for t in truths])
    estimates = np.hstack(list(saved[fits]))
    roc = window_roc(estimates, signs != 0)
    assert roc.area == pytest.approx(area, abs=1e-3)
    assert roc.working_window() == window
    assert np.mean(classify(estimates, window) == signs) == pytest.approx(correct, abs=1e-3)
