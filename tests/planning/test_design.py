from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from tests.planning.made import cascade

import netcourse
from netcourse import InputError
from netcourse.core.design import Intervention, Protocol
from netcourse.core.dynamics import LinearDynamics
from netcourse.core.integration.simulate import simulate
from netcourse.core.prediction.courses import node_spreads
from netcourse.core.prediction.draws import thinned
from netcourse.io.writing import write_table
from netcourse.models._linear import linear_course
from netcourse.planning.aims import Aim
from netcourse.planning.design import design
from netcourse.planning.forecast import forecast
from netcourse.planning.information import Linearisation, summed_variance, updated, variance_removed


@pytest.mark.parametrize("pretreated", [True, False])
def test_sensitivities_match_finite_differences_of_the_exact_simulator(known_fit, pretreated):
    network = known_fit(pretreated=pretreated, points=11, duration=2)
    system, data = thinned(network.dynamics, 0), network.data
    course, spreads = data.courses[1], node_spreads(data)
    found = Linearisation(system, data, pretreated, Aim(np.ones((3, 3), bool))).sensitivities(course)[0]
    for target, source in np.ndindex(3, 3):
        change = np.zeros((1, 3, 3))
        change[0, target, source] = 1e-6 * spreads[target] / spreads[source] / 2
        moved = replace(system, weights=system.weights + change, basal=system.basal - change @ system.initial[0])
        expected = (linear_course(moved, course.times, {0: 0}, pretreated) - course.mean) / 1e-6
        expected /= np.hypot(system.noise[0], system.noise[1] * course.mean)
        np.testing.assert_allclose(found[..., 3 * target + source], expected, atol=0.01 * np.abs(expected).max() + 1e-4)


def test_the_worth_of_a_sample_is_the_fall_in_variance_by_inversion():
    rng = np.random.default_rng(0)
    rows, sample = rng.normal(size=(1, 20, 6)), rng.normal(size=(1, 2, 6))
    before, after = np.linalg.inv(rows.mT @ rows), np.linalg.inv(rows.mT @ rows + sample.mT @ sample)
    importance = np.array([1, 1, 3, 0.5, 0, 0])
    np.testing.assert_allclose(updated(before, sample), after)
    assert variance_removed(before, sample[None], importance)[0] == pytest.approx(
        summed_variance(before - after, importance)
    )


@pytest.mark.parametrize("samples", [2, 7, 30, 500])
def test_the_plan_spends_the_budget(known_fit, samples):
    plan = design(known_fit(), samples)
    assert len(plan.sheet) == plan.ranking["samples"].sum() == samples
    assert all(course.times[0] == 0 and len(course.times) > 1 for course in plan.courses)
    assert 0 < plan.error_left < 1


def test_limits_are_kept(known_fit):
    plan = design(known_fit(), 10, perturb=["x2"], remaining=[0.3], times=[1, 2, 4], experiments=2, replicates=2)
    assert set(plan.sheet["perturbed"]) <= {"", "x2"}
    assert set(plan.sheet["time"]) <= {0, 1, 2, 4}
    assert plan.sheet.groupby(["experiment", "time"]).size().max() <= 2
    assert len(design(known_fit(), 30, experiments=1).courses) == 1


def test_the_node_that_the_pilot_left_alone_comes_first(known_fit):
    network = known_fit(points=21)
    courses = tuple(course for course in network.data.courses if "x2" not in course.perturbed)
    plan = design(replace(network, data=replace(network.data, courses=courses)), 8, experiments=1)
    assert plan.ranking.loc[0, "perturbed"] == "x2"
    assert set(plan.courses[0].perturbed) == {"x2"}


def test_units_change_no_plan(known_fit):
    network, unit = known_fit(), np.array([1, 1000, 0.01])
    system, data = network.dynamics, network.data
    rescaled = replace(
        system,
        weights=system.weights * unit[:, None] / unit / 10,
        basal=system.basal * unit / 10,
        stimulus=system.stimulus * unit / 10,
        initial=system.initial * unit,
        noise=system.noise * [unit, np.ones(3)],
    )
    courses = tuple(replace(course, times=10 * course.times, values=course.values * unit) for course in data.courses)
    other = design(replace(network, dynamics=rescaled, data=replace(data, courses=courses)), 20)
    pd.testing.assert_frame_equal(
        other.ranking.drop(columns="times"), design(network, 20).ranking.drop(columns="times")
    )


def test_a_filled_sheet_reads_back_as_the_plan(known_fit, tmp_path):
    network = known_fit()
    plan = design(replace(network, data=replace(network.data, time_unit="h")), 24)
    plan.sheet[["x1", "x2", "x3"]] = np.random.default_rng(0).uniform(0.5, 3, (24, 3))
    write_table(plan.sheet, tmp_path / "sheet.csv")
    data = netcourse.read(tmp_path / "sheet.csv")
    assert data.time_unit == "h"
    described = lambda courses: {c.name: (c.times.tolist(), c.counts.tolist(), dict(c.perturbed)) for c in courses}  # noqa: E731
    assert described(data.courses) == described(plan.courses)


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"samples": 1}, "budget must be 2"),
        ({"samples": 9, "perturb": ["y"]}, "Unknown node"),
        ({"samples": 9, "remaining": [50]}, "from 0 to 1"),
        ({"samples": 9, "times": [0]}, "times after"),
        ({"samples": 9, "experiments": 0}, "1 or more"),
        ({"samples": 9, "experiments": 1, "times": [1], "replicates": 2}, "room for 4 samples"),
    ],
)
def test_impossible_designs_are_refused(known_fit, request_, words):
    with pytest.raises(InputError, match=words):
        design(known_fit(), **request_)


def test_the_forecast_improves_with_better_data():
    poor, good = (forecast(3, noise=noise, networks=6).set_index("measure")["mean"] for noise in (0.5, 0.02))
    assert good.iloc[0] > 0.8 > poor.iloc[0]


@pytest.mark.parametrize("study", [{"nodes": 1}, {"nodes": 500}, {"nodes": 4, "noise": 10}, {"nodes": 4, "courses": 0}])
def test_impossible_forecasts_are_refused(study):
    with pytest.raises(InputError):
        forecast(**study)


def test_a_lab_with_drugs_is_offered_its_own_reagents_and_lines(tmp_path):
    network = cascade()
    plan = design(network, 20, treat={"MEKi": [1, 3], "EGF": None}, contexts=["MCF7"])
    assert set(plan.ranking["experiment"].str.removesuffix(" in MCF7")) == {
        *("vehicle", "EGF", "MEKi at 1", "MEKi at 3", "EGF + MEKi at 1", "EGF + MEKi at 3")
    }
    plan.sheet[list(network.names)] = np.random.default_rng(0).uniform(1, 2, (20, 3))
    write_table(plan.sheet, tmp_path / "sheet.csv")

    def described(courses):
        return {c.name: (c.context, {label: doses[0] for label, doses in c.treatments.items()}) for c in courses}

    assert described(netcourse.read(tmp_path / "sheet.csv").courses) == described(plan.courses)
    assert not design(network, 20).ranking["perturbed"].any()


def test_a_block_moves_the_samples_as_finite_differences_say():
    network = cascade(draws=0, contexts=("",))
    model, data = network.dynamics, network.data
    linear = LinearDynamics(
        model.jacobians(model.initial), *np.ones((2, 1, 3)), np.zeros((1, 3, 3)), model.initial, model.noise
    )
    course = replace(data.courses[0], times=np.linspace(0, 6, 7))
    protocol, spreads = Protocol(blocks=(Intervention("MEK", 0.2),)), node_spreads(data)
    with patch.object(Protocol, "of", return_value=protocol):
        found = Linearisation(linear, data, False, Aim(np.ones((3, 3), bool))).sensitivities(course)[0]
    for target, source in (1, 0), (0, 0), (2, 0):
        change = np.zeros((1, 3, 3))
        change[0, target, source] = 1e-6 * spreads[target] / spreads[source] / 6
        moved = replace(linear, weights=linear.weights + change, basal=linear.basal - change @ linear.initial[0])
        after, before = (simulate(each, data, protocol, course.times)[0] for each in (moved, linear))
        expected = (after - before) / 1e-6 / model.noise[0]
        np.testing.assert_allclose(found[..., 3 * target + source], expected, atol=0.02 * np.abs(expected).max())


def test_a_pair_that_was_only_watched_is_perturbed_to_find_its_direction(known_fit):
    network = known_fit()
    network = replace(network, data=replace(network.data, courses=network.data.courses[:1]))
    for pair in ("x1", "x2"), ("x2", "x3"), ("x1", "x3"):
        plan = design(network, 8, aim="direction", pair=pair, experiments=1)
        assert set(plan.courses[0].perturbed) < set(pair) and plan.courses[0].perturbed


def test_a_direction_that_no_reagent_can_show_is_said_to_need_a_knockdown(known_fit):
    network, question = known_fit(), {"aim": "direction", "pair": ["x1", "x2"]}
    network = replace(network, data=replace(network.data, courses=network.data.courses[:1]))
    assert "Offer a knockdown of x1 or x2." in design(network, 8, perturb=[], **question).warnings[-1]
    assert "almost nothing" not in " ".join(design(network, 8, perturb=["x1"], **question).warnings)


def test_an_edge_in_doubt_is_sought_by_blocking_its_source():
    network = cascade(contexts=("",))
    for source, drug in (0, "MEKi"), (1, "ERKi"):
        score = network.score.round()
        score[2, source] = 0.5
        assert drug in design(replace(network, score=score), 8, aim="edges", experiments=1).courses[0].treatments


def test_a_difference_is_sought_in_the_line_that_is_less_known():
    network = cascade()
    courses = tuple(c for c in network.data.courses if c.context != "T47D" or not c.treatments)
    network = replace(network, data=replace(network.data, courses=courses))
    plan = design(network, 8, aim="difference", contexts=["MCF7", "T47D"], experiments=1)
    assert plan.courses[0].context == "T47D" and set(plan.ranking["context"]) == {"MCF7", "T47D"}


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"treat": ["MEKI"]}, "Did you mean 'MEKi'"),
        ({"treat": {"MEKi": [1, -1]}}, "from 0 up"),
        ({"contexts": ["HeLa"]}, "no baseline"),
        ({"aim": "edge"}, "Did you mean 'edges'"),
        ({"aim": "difference"}, "needs two contexts, not 3"),
        ({"aim": "direction", "pair": ["MEK", "MEK"]}, "two different nodes"),
        ({"pair": ["MEK", "ERK"]}, "aim 'direction'"),
    ],
)
def test_impossible_aims_and_reagents_are_refused(request_, words):
    with pytest.raises(InputError, match=words):
        design(cascade(), 10, **request_)
