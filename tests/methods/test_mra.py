from dataclasses import replace

import numpy as np
import pytest
from scipy.io import loadmat

from netcourse import infer
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.errors import InputError
from netcourse.evaluation.scores import sign_accuracy
from netcourse.models import activator, independent, random_linear
from netcourse.models._noise import add_noise


def network(**options):
    return random_linear.simulate(np.random.default_rng(1), non_negative=True, **options)


def perturbed_in_two_ways(**options):
    """Knockouts that have long been in place, and 50 % inhibitions that begin with the stimulus."""
    data, truth = network(**options)
    sudden = network(remaining=0.5, pretreated=False, **options).data
    return replace(data, courses=data.courses + sudden.courses[1:]), truth


def test_the_direct_solution_gives_the_values_of_fig_1h():
    found = infer(activator.simulate(np.random.default_rng(0)).data, "mra-direct")
    np.testing.assert_allclose(found.weight, [[-1.718, 0], [2.064, -1.133]], atol=1e-3)
    assert found.called.tolist() == [[True, False], [True, True]]


@pytest.mark.parametrize("method", ["mra-direct", "mra-dynamic"])
def test_the_error_falls_in_step_with_uneven_sampling(method):
    def error(points):
        data, truth = perturbed_in_two_ways(times=3 * np.linspace(0, 1, points) ** 1.5)
        return np.abs(infer(data, method).weight - truth.weight).max()

    assert error(400) < 0.05
    assert error(200) / error(400) == pytest.approx(2, abs=0.2)


@pytest.mark.parametrize("method", ["mra-direct", "mra-dynamic"])
def test_units_rescale_the_weights(method):
    data, _ = perturbed_in_two_ways(nodes=2)
    units = np.array([1e-6, 1e4])
    courses = tuple(replace(c, times=60 * c.times, values=units * c.values) for c in data.courses)
    plain, scaled = infer(data, method), infer(replace(data, courses=courses), method)
    np.testing.assert_allclose(scaled.weight, plain.weight * units[:, np.newaxis] / units / 60, rtol=1e-6)
    assert (scaled.called == plain.called).all()


def test_an_unmeasured_knockdown_is_taken_from_what_remains():
    data, _ = network(remaining=0.4)
    unmeasured = data.with_values([np.where(data.held(c), np.nan, c.values) for c in data.courses])
    np.testing.assert_allclose(infer(unmeasured, "mra-direct").weight, infer(data, "mra-direct").weight, rtol=1e-6)


def test_two_strengths_of_one_inhibition_identify_nothing_in_a_linear_network():
    found = infer(network(remaining=[0, 0.5]).data, "mra-dynamic")
    assert (found.flag == "unidentified").all()
    assert "proportional" in found.diagnostics["warnings"][0]


def test_a_trace_of_noise_lets_dynamic_mra_find_the_signs():
    """The paper's noise-free data are not exact, which is why its Fig. 2g does not meet the singularity."""
    drawn = [
        random_linear.simulate(np.random.default_rng(seed), non_negative=True, remaining=[0, 0.5]) for seed in range(20)
    ]
    found = [infer(add_noise(data, np.random.default_rng(0), 1e-4), "mra-dynamic").weight for data, _ in drawn]
    assert sign_accuracy(np.array(found), np.array([truth.weight for _, truth in drawn])) > 0.85


def test_the_authors_noise_spreads_the_direct_solution_as_in_fig_1i(public_data):
    saved = loadmat(public_data / "dlmra_authors/Fig1/data_noise.mat", simplify_cells=True)["data"]
    data, truth = activator.simulate(np.random.default_rng(0))
    found = infer(data.with_values([saved[name][np.newaxis] for name in ("Y", "YP1", "YP2")]), "mra-direct")
    multiples = np.array(found.diagnostics["sd_over_time"])[truth.called] / np.abs(truth.weight[truth.called])
    assert 18 < multiples.min() < multiples.max() < 25
    assert (found.stimulus < 0).all()


def test_other_designs_are_refused_with_the_remedy():
    with pytest.raises(InputError, match="two strengths"):
        infer(network().data, "mra-dynamic")
    with pytest.raises(InputError, match="each node perturbed"):
        infer(independent.simulate(np.random.default_rng(0)).data, "mra-direct")
    with pytest.raises(InputError, match="3 times"):
        infer(network(points=2).data, "mra-direct")


@pytest.mark.parametrize(
    ("noise", "points", "accuracy"), [(0, 3, 0.710), (0, 21, 1), (1, 7, 0.815), (2, 11, 0.850), (3, 21, 0.829)]
)
def test_the_authors_data_give_fig_2g(public_data, noise, points, accuracy):
    folder = public_data / "dlmra_authors/Fig2F"
    full = loadmat(folder / "param3wrapper_paper.mat", simplify_cells=True)["threenoderesults"]
    half = loadmat(folder / "50pertdata_positive.mat", simplify_cells=True)["threenoderesults_50pert"]
    times, estimates = np.linspace(0, 10, points), []
    for strong, weak in zip(full[f"datas_{points}tp"][noise], half[f"datas_{points}tp"][noise], strict=True):
        courses = [Course("vehicle", times, strong.Y[np.newaxis])] + [
            Course(f"{node} {left}", times, getattr(saved, f"YP{node}")[np.newaxis], {node: left})
            for left, saved in ((0, strong), (0.5, weak))
            for node in "123"
        ]
        estimates.append(infer(TimeCourses(tuple("123"), tuple(courses)), "mra-dynamic").weight)
    truth = np.array([parameters.reshape(3, 5)[:, 2:] for parameters in full["actual_param"]])
    assert sign_accuracy(np.array(estimates), truth) == pytest.approx(accuracy, abs=1e-3)
