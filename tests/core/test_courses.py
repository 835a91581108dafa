import numpy as np
import pytest

from netcourse import Course, TimeCourses
from netcourse.models._noise import add_noise

TIMES = np.array([0, 1.0])
DATA = TimeCourses(
    ("G10", "G2", "G1"),
    (
        Course("a", TIMES, np.arange(6.0).reshape(1, 2, 3), {"G2": 0.5}),
        Course("b", TIMES, np.array([[[1, 2, np.nan], [3, 4, 5]], [[3, np.nan, np.nan], [5, 6, 7]]])),
    ),
)


def test_the_mean_skips_what_was_not_measured():
    np.testing.assert_equal(DATA.courses[1].mean, [[2, 2, np.nan], [4, 5, 6]])


def test_the_canonical_order_is_natural_with_the_vehicle_first():
    data = DATA.canonical()
    assert data.nodes == ("G1", "G2", "G10")
    assert [course.name for course in data.courses] == ["b", "a"]
    np.testing.assert_equal(data.courses[1].mean, [[2, 1, 0], [5, 4, 3]])


def test_perturbing_a_node_that_is_left_out_becomes_a_treatment():
    data = DATA.select(["G1"])
    assert not data.courses[0].perturbed
    np.testing.assert_equal([data.doses(course) for course in data.courses], [[[1], [1]], [[0], [0]]])


@pytest.mark.parametrize(("law", "share"), [("proportional", 1), ("median-of-three", np.sqrt(1 - np.sqrt(3) / np.pi))])
def test_noise_has_the_spread_of_its_law(law, share):
    flat = TimeCourses(("a",), (Course("", TIMES, np.full((1, 2, 1), -4.0)),))
    values = add_noise(flat, np.random.default_rng(0), 0.1, law, repeats=20_000).courses[0].values
    assert (values.mean(), values.std()) == pytest.approx((-4, 0.4 * share), rel=0.01)
