"""The SBML text, integrated by SciPy, against our own simulator."""

from dataclasses import replace

import libsbml
import numpy as np
import pytest
from scipy.integrate import solve_ivp
from tests.planning.made import TIMES, random_sigmoid, study

from netcourse import Network
from netcourse.core.design import Intervention, Protocol
from netcourse.core.integration.simulate import simulate
from netcourse.io.sbml import write_sbml
from netcourse.models._linear import linear_system


def piecewise(*pieces):
    return next((value for value, holds in zip(pieces[::2], pieces[1::2], strict=False) if holds), pieces[-1])


FUNCTIONS = {"piecewise": piecewise, "exp": np.exp, "arcsinh": np.arcsinh, "log": lambda b, x: np.log(x) / np.log(b)}


def integrated(path, **settings):
    document = libsbml.readSBML(str(path))
    document.checkConsistency()
    assert document.getNumErrors(libsbml.LIBSBML_SEV_ERROR) == 0
    model = document.getModel()

    def code(element):
        return compile(libsbml.formulaToL3String(element.getMath()), "sbml", "eval")

    rates = {rule.getVariable(): code(rule) for rule in model.getListOfRules() if rule.isRate()}
    defined = {rule.getVariable(): code(rule) for rule in model.getListOfRules() if rule.isAssignment()}
    species = {each.getId(): each.getInitialConcentration() for each in model.getListOfSpecies()}

    def values(time, state):
        known = FUNCTIONS | settings | state | {"time": time}
        for symbol, formula in defined.items():
            known[symbol] = eval(formula, known)
        return known

    def derivatives(time, state):
        known = values(time, dict(zip(rates, state, strict=True)))
        return [eval(formula, known) for formula in rates.values()]

    start = dict.fromkeys(rates, 0) | species
    for assignment in model.getListOfInitialAssignments():
        start[assignment.getSymbol()] = eval(code(assignment), values(0, start))
    found = solve_ivp(derivatives, (0, 5), list(start.values()), t_eval=TIMES, rtol=1e-6).y
    return found[[list(rates).index(symbol) for symbol in species]].T


@pytest.mark.parametrize(("lag", "scale", "units"), [(0.3, None, "the data"), (0, "log", "log2 of the data")])
def test_a_sigmoid_model_keeps_its_contexts_drugs_delay_and_drive(tmp_path, lag, scale, units):
    model, data = random_sigmoid(np.random.default_rng(3), lag=lag), study("abc", "u", ["A", "B & <C>"])
    network = replace(Network.of("abc", called=np.eye(3, dtype=bool), dynamics=model), data=data, fitted_scale=scale)
    write_sbml(network, model, path := tmp_path / "model.xml")
    expected = simulate(model, data.on_scale(scale), Protocol("B & <C>", inputs=(Intervention("u", 2),)), TIMES)
    np.testing.assert_allclose(integrated(path, u=2, context=1), expected[0], atol=3e-3)
    assert f"The species are {units}" in path.read_text() and "1 for B &amp; &lt;C&gt;" in path.read_text()


def test_a_linear_model_keeps_its_treatments(tmp_path):
    model = linear_system(np.array([[-1, 0.3], [1, -1]]), np.ones(2), np.ones(2))
    model, data = replace(model, effects=np.array([[[2], [0.0]]])), study("ab", "u")
    network = replace(Network.of("ab", called=np.eye(2, dtype=bool), dynamics=model), data=data)
    write_sbml(network, model, path := tmp_path / "model.xml")
    expected = simulate(model, data, Protocol(inputs=(Intervention("u", 0.5),)), TIMES)
    np.testing.assert_allclose(integrated(path, u=0.5), expected[0], atol=1e-4)
