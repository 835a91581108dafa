import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netcourse import Course, InputError, TimeCourses
from netcourse.core.design import Intervention, Protocol, dose_effect, schedule

TIMES = np.arange(5.0)


def study(scale="linear", **course):
    values = np.column_stack([TIMES, np.full(5, np.nan)])[None]
    return TimeCourses(("a", "b"), (Course("one", TIMES, values, **course),), scale)


@given(st.floats(0, 100), st.floats(0.01, 100))
def test_the_dose_curve_rises_from_0_to_1_at_the_top_dose(half, top):
    effects = dose_effect(np.linspace(0, top, 9), half, top)
    assert effects[0] == 0 and effects[-1] == pytest.approx(1) and (np.diff(effects) > -1e-12).all()


@given(st.lists(st.sampled_from([0, 0.5, 10]), min_size=5, max_size=5))
def test_a_courses_doses_come_back_from_its_protocol(doses):
    data = study(treatments={"drug": np.array(doses, float)})
    planned = schedule(Protocol.of(data.courses[0], data), data, np.arange(0, 5, 0.5))
    assert planned.doses[:, 0].tolist() == np.repeat(doses, 2).tolist()


@pytest.mark.parametrize(("scale", "gain", "offset"), [("linear", 0.25, 0), ("log", 1, -2)])
def test_a_knockdown_follows_its_measurements_or_else_its_fraction(scale, gain, offset):
    data = study(scale, perturbed={"a": 0.5, "b": 0.25})
    planned = schedule(Protocol.of(data.courses[0], data), data, np.array([0.5, 2]))
    assert planned.held.all() and planned.gain[0].tolist() == [0, gain]
    assert planned.offset[0].tolist() == [0.5, offset] and planned.slope[0].tolist() == [1, 0]


def test_a_block_leaves_the_level_free():
    planned = schedule(Protocol(blocks=(Intervention("b", 0.1, 1, 3),)), study(), TIMES)
    assert not planned.held.any() and planned.activity[:, 1].tolist() == [1, 0.1, 0.1, 1, 1]


def test_an_unknown_context_is_refused():
    with pytest.raises(InputError, match="Did you mean 'MCF7'"):
        schedule(Protocol("MCF-7"), study(context="MCF7"), TIMES)


def test_under_a_logarithm_zero_becomes_half_the_least_positive_value():
    logs = study().on_scale("log")
    np.testing.assert_allclose(logs.courses[0].values[0, :3], [[-1, np.nan], [0, np.nan], [1, np.nan]])
    np.testing.assert_allclose(logs.on_scale("linear").courses[0].values[0, 1:, 0], TIMES[1:])
