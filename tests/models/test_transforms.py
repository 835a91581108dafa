"""The four tests destroy what they should, and keep the rest."""

from dataclasses import replace

import numpy as np
import pytest

from netcourse import Course, InputError, TimeCourses
from netcourse.core.simulation import Simulation
from netcourse.models import drug_panel
from netcourse.models._transforms import halves, planted, shuffled, swapped


def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="module")
def panel():
    return drug_panel.simulate(rng(), nodes=5, lines=2)


def test_swapping_keeps_each_node_s_courses_but_not_their_company(panel):
    data, truth = swapped(panel, rng())
    before, after = (np.array([course.mean for course in each.courses]) for each in (panel.data, data))
    np.testing.assert_equal(np.sort(before, axis=0), np.sort(after, axis=0))
    assert not any((one == other).all() for one in before for other in after)
    assert (data.treatments, data.contexts, data.targets, truth.called.sum()) == ((), ("",), {}, 5)


def test_shuffling_keeps_whole_samples_with_their_batches(panel):
    labelled = [replace(c, batches=c.values[..., 0].astype(str)) for c in panel.data.courses]
    data = shuffled(Simulation(replace(panel.data, courses=tuple(labelled)), panel.truth), rng()).data
    for before, after in zip(labelled, data.courses, strict=True):
        assert sorted(before.mean.tolist()) == sorted(after.mean.tolist()) and (before.mean != after.mean).any()
        np.testing.assert_equal((after.times, after.batches), (before.times, after.values[..., 0].astype(str)))
    assert not data.targets and data.treatments == panel.data.treatments


def test_halves_share_every_context_and_no_experiment(panel):
    first, second = (halves(panel, rng(), half=half).data for half in (0, 1))
    assert sorted(c.name for c in first.courses + second.courses) == sorted(c.name for c in panel.data.courses)
    assert [course.context for course in first.courses] == ["line 1"] * 3 + ["line 2"] * 3
    assert set(first.targets) == set(first.treatments)
    with pytest.raises(InputError, match="One experiment"):
        halves(Simulation(replace(first, courses=first.courses[:1]), panel.truth), rng())


def test_regression_on_the_previous_time_finds_a_tree_planted_in_white_noise(panel):
    courses = (Course(str(n), np.arange(8.0), x) for n, x in enumerate(rng().normal(size=(200, 1, 8, 9))))
    noise = Simulation(TimeCourses(tuple("abcdefghi"), tuple(courses), "log"), panel.truth)
    data, truth = planted(noise, rng(), nodes=6, stepped=True)
    levels = np.array([course.mean for course in data.courses])
    slopes = np.linalg.lstsq(levels[:, :-1].reshape(-1, 6), levels[:, 1:].reshape(-1, 6))[0].T
    np.fill_diagonal(slopes, 0)
    np.testing.assert_equal(np.sign(slopes) * (abs(slopes) > 0.3), truth.weight)
    assert sorted(truth.called.sum(axis=1)) == [0, 1, 1, 1, 1, 1]
    np.testing.assert_allclose(np.sort(levels.var(axis=(0, 1))), [1, 2, 2, 2, 2, 2], rtol=0.2)
