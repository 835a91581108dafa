"""What every method promises, ours and any that a package adds."""

import json
from dataclasses import replace

import numpy as np
import pytest

import netcourse
from netcourse import InputError
from netcourse.core.plugins import METHODS, MODELS
from netcourse.models._noise import add_noise

pytestmark = pytest.mark.parametrize("method", METHODS.names())

COLUMNS = ["source", "target", "weight", "lower", "upper", "score", "called"]


def usual(method):
    """A vehicle and a perturbation of each node. Dynamic MRA needs two strengths, and a community positive levels."""
    options = {"remaining": [0, 0.5]} if method == "mra-dynamic" else {"remaining": 0.5}
    rng = np.random.default_rng(1)
    data = add_noise(MODELS.load("random-linear")(rng, nodes=3, **options).data, rng, 0.05)
    return with_values(np.abs)(data) if method == "lotka-volterra" else data


def each_course(data, change):
    return replace(data, courses=tuple(change(number, course) for number, course in enumerate(data.courses)))


def sampled_at(rows):
    return lambda data: each_course(data, lambda n, c: replace(c, times=c.times[rows(n)], values=c.values[:, rows(n)]))


def with_values(change):
    return lambda data: data.with_values([change(course.values) for course in data.courses])


AWKWARD = {
    "uneven times": sampled_at(lambda _: [0, 1, 2, 4, 7, 10]),
    "unequal courses": sampled_at(lambda number: slice(11 - number)),
    "three times": sampled_at(lambda _: [0, 2, 10]),
    "two times": sampled_at(lambda _: [0, 10]),
    "replicates": lambda data: add_noise(data, np.random.default_rng(0), 0.05, repeats=3),
    "missing values": with_values(lambda v: np.where(np.arange(v.size).reshape(v.shape) % 7 == 1, np.nan, v)),
    "a constant node": with_values(lambda v: np.where([False, False, True], 1.0, v)),
    "an unmeasured node": with_values(lambda v: np.where([False, False, True], np.nan, v)),
    "nothing but zeros": with_values(np.zeros_like),
    "huge values": with_values(lambda v: 1e9 * v),
    "log ratios": lambda data: replace(with_values(lambda v: v - v[:, :1])(data), scale="log"),
    "one course": lambda data: replace(data, courses=data.courses[:1]),
    "no vehicle": lambda data: replace(data, courses=data.courses[1:]),
    "one node": lambda data: data.select(data.nodes[:1]),
    "treatments": lambda data: data.select(data.nodes[:2]),
}


_FEW_TIMES = {"three times", "two times", "nothing but zeros"}
_NOT_MRA = {"an unmeasured node", "one course", "no vehicle", "one node", "treatments"}
REFUSED = {
    "auto": {"an unmeasured node"},
    "bayes": {"an unmeasured node"},
    "dlmra": {"an unmeasured node"},
    "dlmra-ml": {"an unmeasured node"},
    "lotka-volterra": {"an unmeasured node", "nothing but zeros", "log ratios"},
    "lasso": {"an unmeasured node", "two times"},
    "random-forest": {"an unmeasured node", "two times"},
    "spearman": set(),
    "mra-direct": _NOT_MRA | {"two times"},
    "mra-dynamic": _NOT_MRA,
    **dict.fromkeys(["stepwise", "pls-bartlett", "pls-broken-stick", "tsni-integral", "td-aracne"], _FEW_TIMES),
}
"""Our methods refuse these designs and accept all others. A method from another package may do either."""


def check_form(network, data):
    assert list(network.edges.columns[:7]) == COLUMNS
    assert len(network.edges) == len(data.nodes) ** 2
    assert list(network.nodes.columns[:3]) == ["node", "basal", "stimulus"]
    assert network.called.dtype == bool and not np.isinf(network.weight).any()
    assert not (network.lower > network.upper).any()
    assert not (network.called & (network.flag != "")).any()
    assert json.loads(json.dumps(network.diagnostics))["method"]
    if dynamics := network.dynamics:
        rates = dynamics.rates(dynamics.initial, np.zeros(len(data.treatments)))
        assert rates.shape == dynamics.initial.shape and np.isfinite(rates[0]).all()


def test_neither_the_order_of_nodes_and_courses_nor_the_cores_change_the_result(method):
    data = usual(method)
    before = [course.values.copy() for course in data.courses]
    network = netcourse.infer(data, method, seed=3)
    check_form(network, data)
    assert np.isfinite(network.score).any()
    shuffled = replace(data, courses=data.courses[::-1]).select(data.nodes[::-1])
    assert netcourse.infer(shuffled, method, seed=3, cores=2).edges.equals(network.edges)
    np.testing.assert_equal([course.values for course in data.courses], before)


@pytest.mark.parametrize("design", AWKWARD)
def test_an_awkward_design_works_or_is_refused_in_words(method, design):
    data = AWKWARD[design](usual(method))
    try:
        network = netcourse.infer(data, method)
    except InputError as refusal:
        assert design in REFUSED.get(method, AWKWARD), refusal
        assert len(str(refusal).split()) > 5
    else:
        assert design not in REFUSED.get(method, ())
        check_form(network, data)


def test_an_unknown_option_is_refused_by_name(method):
    with pytest.raises(InputError, match="'colour'"):
        netcourse.infer(usual(method), method, colour="red")
