import numpy as np
import pytest
from scipy.io import loadmat

from netcourse.core.errors import InputError
from netcourse.models import feed_forward_loop, huang_ferrell

# x3(0), x2(10) and x3(10) in vehicle, from a separate integration of Eqs. 36-40.
VEHICLE = [
    (0, 0.6095, 0.6633),
    (0, 0.6709, 0.3247),
    (0, 0.6095, 0.2297),
    (1, 0.6709, 0.2339),
    (0, 0.5522, 0.6867),
    (1, 0.6709, 0.5772),
    (1, 0.6709, 0.6937),
    (2, 0.6709, 0.8353),
    (0, 0.4478, 0.2785),
    (0, 0.3291, 0.7048),
    (0.9615, 0.3291, 0.2408),
    (0.2, 0.3905, 0.4291),
    (0.8, 0.2649, 0.4666),
    (0.2, 0.6285, 0.7591),
    (1, 0.3291, 0.1222),
    (0.2759, 0.3291, 0.6860),
]


def loop(seed=0, **options):
    return feed_forward_loop.simulate(np.random.default_rng(seed), **options)


@pytest.mark.parametrize(("number", "expected"), list(enumerate(VEHICLE, 1)))
def test_loops_reach_the_reference_levels(number, expected):
    vehicle = loop(loop=number).data.courses[0].mean
    np.testing.assert_allclose([vehicle[0, 2], *vehicle[-1, 1:]], expected, atol=6e-5)


def test_knockouts_silence_an_and_gate():
    assert not any(course.mean[:, 2].any() for course in loop(loop=1, remaining=0).data.courses[1:])


def test_halving_x1_leads_to_the_steady_state_of_the_hill_equations():
    x2 = 0.5**2 / (0.8**2 + 0.5**2)
    x3 = 0.5**2 / (0.6**2 + 0.5**2) * x2**2 / (0.2**2 + x2**2)
    np.testing.assert_allclose(loop(loop=1, times=[0, 40]).data.courses[1].mean[-1], [0.5, x2, x3])


def test_each_sirna_leaves_its_own_fraction():
    vehicle, *knockdowns = loop(remaining_between=[0.2, 0.5], times=[0, 0.5, 1, 2, 4, 8]).data.courses
    fractions = [course.perturbed[f"x{node + 1}"] for node, course in enumerate(knockdowns)]
    assert 0.2 < min(fractions) < max(fractions) < 0.5
    for node, course in enumerate(knockdowns):
        np.testing.assert_allclose(course.mean[:, node], fractions[node] * vehicle.mean[:, node])


def test_an_unknown_loop_is_refused():
    with pytest.raises(InputError, match="1 to 16"):
        loop(loop=0)


@pytest.fixture(scope="module")
def cascade():
    return np.array([course.mean for course in huang_ferrell.simulate(np.random.default_rng(0)).data.courses])


def test_the_cascade_reaches_the_reference_levels(cascade):
    expected = [[0.03817, 0.04955, 0.02948], [0, 0, 0], [0.04260, 0, 0], [0.03804, 0.05442, 0]]
    np.testing.assert_allclose(cascade[:, -1], expected, rtol=5e-4)


def test_the_cascade_matches_the_authors_saved_courses(public_data, cascade):
    saved = loadmat(public_data / "dlmra_authors/Fig4/HFdata.mat", simplify_cells=True)["data_3_node"]
    np.testing.assert_allclose(cascade, [saved[name] for name in ("Y", "YP1", "YP2", "YP3")], atol=2e-5)
