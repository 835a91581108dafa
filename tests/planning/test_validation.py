from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import r2_score
from tests.planning.made import cascade

from netcourse import InputError
from netcourse.core.prediction.courses import node_spreads
from netcourse.core.prediction.validation import error_ratio, leave_out, on_unseen, replay, variation_explained


def test_the_true_model_replays_its_own_courses(known_fit):
    network = known_fit(remaining=0.4, points=101)
    for course in network.data.courses:
        np.testing.assert_allclose(replay(network, course), course.mean, atol=0.02)


def test_the_refit_never_sees_the_experiment_that_it_predicts(known_fit):
    network, seen = known_fit(), []

    def refit(rest):
        seen.append({course.name for course in rest.courses})
        return replace(network, data=rest)

    checks = leave_out(network.data, refit, most=2)
    assert len(checks) == 2
    for check, names in zip(checks, seen, strict=True):
        assert check.experiment not in names and len(names) == 3
        assert check.error < 1e-6 < check.no_change_error


def test_no_change_is_the_closest_of_three_guesses(known_fit):
    network = known_fit()
    data = network.data
    check = leave_out(data, lambda rest: replace(network, data=rest), most=3)[0]
    vehicle, knockout, *others = (course.mean[:, 1:] / node_spreads(data)[1:] for course in data.courses)
    guesses = vehicle, knockout[0], np.mean([vehicle, *others], axis=0)
    errors = [np.sqrt(np.mean((knockout - guess)[1:] ** 2)) for guess in guesses]
    assert check.no_change_error == pytest.approx(min(errors))


def test_a_treatment_of_its_own_is_predicted_only_once_it_has_ended(known_fit):
    network = known_fit()
    vehicle = network.data.courses[0]
    spoilt = vehicle.values + 9 * (vehicle.times < 4)[:, None]
    pulse = replace(vehicle, name="pulse", values=spoilt, treatments={"p": vehicle.times < 4})
    lasting = replace(vehicle, name="lasting", treatments={"q": vehicle.times >= 0})
    data = replace(network.data, courses=(vehicle, pulse, lasting))
    dynamics = replace(network.dynamics, effects=np.zeros((41, 3, 1)))
    (check,) = leave_out(data, lambda rest: replace(network, dynamics=dynamics, data=rest), most=3)
    assert check.experiment == "pulse" and check.error < 1e-6


def test_what_cannot_be_checked_says_why(known_fit):
    def refuse(rest):
        raise InputError("Too few samples.")

    data = known_fit().data
    assert "only experiment" in leave_out(replace(data, courses=data.courses[:1]), refuse, most=1)[0].obstacle
    assert "Too few samples." in leave_out(data, refuse, most=1)[0].obstacle


def test_unseen_courses_are_predicted_if_their_treatments_are_known_or_have_targets():
    network = cascade(contexts=("",))
    vehicle, egf, erk, *mek = network.data.courses
    strange = replace(egf, name="strange", treatments={"IGF": np.ones(7)})
    potency = network.dynamics.potency[:2]
    dynamics = replace(network.dynamics, potency=potency, half_dose=np.zeros(2), top_dose=np.ones(2))
    half = replace(network, dynamics=dynamics, data=replace(network.data, courses=(vehicle, egf, erk)))
    (check,) = on_unseen(half, [strange, mek[1]], most=2)
    assert check.experiment == mek[1].name and error_ratio([check]) < 0.5
    assert len(on_unseen(half, mek, most=1)) == 1


def test_the_variation_explained_is_scikit_learns_and_takes_no_help_from_the_data():
    network = cascade(noise=0.1)
    measured = np.vstack([course.mean[1:] for course in network.data.courses])
    modelled = np.vstack([network.model.alone.replay(course)[1:] for course in network.data.courses])
    expected = np.median(r2_score(measured, modelled, multioutput="raw_values"))
    assert variation_explained(network) == pytest.approx(expected) and expected > 0.5
    wrong = replace(network.dynamics, weights=-network.dynamics.weights)
    assert variation_explained(replace(network, dynamics=wrong)) < 0
