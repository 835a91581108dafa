"""The fitted model as SBML Level 3: a species and a rate rule for each node, and a parameter for each treatment."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import libsbml
import numpy as np

from netcourse import __version__
from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.design import LEAST_FRACTION
from netcourse.core.dynamics import Dynamics
from netcourse.core.network import Network
from netcourse.core.sigmoid_dynamics import SigmoidDynamics

_MODEL, _COMPARTMENT = "netcourse_fit", "cell"


def write_sbml(network: Network, dynamics: Dynamics, path: Path) -> None:
    """The point estimate on the scale that was fitted, from the unperturbed state, with every treatment off."""
    data, document = network.data or TimeCourses(network.names, ()), libsbml.SBMLDocument(3, 2)
    model = _Model(document.createModel(_MODEL))
    states = [model.species(node, level) for node, level in zip(data.nodes, dynamics.initial[0].tolist(), strict=True)]
    doses = [model.parameter(label) for label in data.treatments]
    if isinstance(dynamics, SigmoidDynamics):
        formulas = _sigmoid_formulas(
            model, dynamics, data, states, doses, (network.fitted_scale or data.scale) == "log"
        )
    else:
        formulas = dynamics.formulas(states, doses)
    for state, formula in zip(states, formulas, strict=True):
        model.rule(model.sbml.createRateRule(), state, formula)
    notes = "".join(f"<p>{escape(note)}</p>" for note in _notes(network, data))
    model.sbml.setNotes(f'<body xmlns="http://www.w3.org/1999/xhtml">{notes}</body>')
    writer = libsbml.SBMLWriter()
    writer.setProgramName("netcourse")
    writer.setProgramVersion(__version__)
    path.write_text(writer.writeSBMLToString(document), encoding="utf-8")


def _notes(network: Network, data: TimeCourses) -> list[str]:
    units = "the data's values"
    if network.fitted_scale not in (None, data.scale):
        units = f"log2 of {units}" if network.fitted_scale == "log" else f"2 to the power of {units}"
    notes = [f"The species are {units}, as they were fitted. Time 0 is the data's first time."]
    if len(data.contexts) > 1 and isinstance(network.dynamics, SigmoidDynamics):
        numbered = ", ".join(f"{number} for {context}" for number, context in enumerate(data.contexts))
        notes.append(f"Set the parameter named context to {numbered}.")
    return notes


class _Model:
    """An SBML model that gives each variable an identifier close to its name."""

    def __init__(self, sbml: Any) -> None:
        self.sbml, self._taken = sbml, {_MODEL, _COMPARTMENT}
        compartment = sbml.createCompartment()
        compartment.initDefaults()
        compartment.setId(_COMPARTMENT)
        compartment.setSize(1)

    def species(self, name: str, level: float) -> str:
        species = self.sbml.createSpecies()
        species.initDefaults()
        species.setCompartment(_COMPARTMENT)
        species.setInitialConcentration(level)
        return self._named(species, name)

    def parameter(self, name: str, constant: bool = True) -> str:
        parameter = self.sbml.createParameter()
        parameter.setValue(0)
        parameter.setConstant(constant)
        return self._named(parameter, name)

    def defined(self, name: str, formula: str) -> str:
        """A variable that equals the formula at all times."""
        self.rule(self.sbml.createAssignmentRule(), symbol := self.parameter(name, constant=False), formula)
        return symbol

    def start(self, symbol: str, formula: str) -> None:
        assignment = self.sbml.createInitialAssignment()
        assignment.setSymbol(symbol)
        assignment.setMath(libsbml.parseL3Formula(formula))

    @staticmethod
    def rule(rule: Any, symbol: str, formula: str) -> None:
        rule.setVariable(symbol)
        rule.setMath(libsbml.parseL3Formula(formula))

    def _named(self, element: Any, name: str) -> str:
        symbol = _symbol(name, self._taken)
        self._taken.add(symbol)
        element.setId(symbol)
        element.setName(name)
        return symbol


def _sigmoid_formulas(
    model: _Model, dynamics: SigmoidDynamics, data: TimeCourses, states: list[str], doses: list[str], log: bool
) -> list[str]:
    """Add what contexts, drugs, the delay and the drive need, and give the nodes' rates."""
    size, contexts = len(states), max(len(data.contexts), 1)
    context = model.parameter("context") if contexts > 1 else "0"
    knots = (dynamics.drive_times - min((course.times[0] for course in data.courses), default=0)).tolist()
    baselines = np.broadcast_to(dynamics.baseline, (contexts, size))
    drives = np.broadcast_to(dynamics.drive, (contexts, len(knots), size))
    potency, effects = np.broadcast_to(dynamics.potency, (len(doses), size)), dynamics.effect_formulas(doses)

    def by_context(formulas: Sequence[str]) -> str:
        return _piecewise(formulas, [f"{context} == {number}" for number in range(contexts)])

    def by_time(values: Floats) -> str:
        return _piecewise(list(map(repr, values.tolist())), [f"time < {knot!r}" for knot in knots[1:]])

    seen, baseline, drive = list(states), ["0"] * size, ["0"] * size
    for node, (name, state) in enumerate(zip(data.nodes, states, strict=True)):
        if baselines[:, node].any():
            baseline[node] = model.defined(f"{name} baseline", by_context(list(map(repr, baselines[:, node].tolist()))))
            model.start(state, f"{dynamics.initial[0, node].item()!r} + {baseline[node]}")
        if drives[..., node].any():
            drive[node] = model.defined(f"{name} drive", by_context([by_time(each) for each in drives[..., node]]))
        drugs = zip(potency[:, node].tolist(), effects, strict=True)
        if left := " * ".join(f"max(0, 1 - {share!r} * {effect})" for share, effect in drugs if share):
            blocked = f"{state} + log(2, max({LEAST_FRACTION}, {left}))" if log else f"{state} * {left}"
            seen[node] = model.defined(f"{name} unblocked", blocked)
        if dynamics.lag > 0:
            delayed = model.parameter(f"{name} delayed", constant=False)
            model.start(delayed, seen[node])
            model.rule(model.sbml.createRateRule(), delayed, f"({seen[node]} - {delayed}) / {float(dynamics.lag)!r}")
            seen[node] = delayed
    return dynamics.formulas(states, doses, seen=seen, baseline=baseline, drive=drive, context=context)


def _piecewise(values: Sequence[str], conditions: Sequence[str]) -> str:
    """The first value whose condition holds, or else the last.

    >>> _piecewise(["1", "2"], ["time < 5"])
    'piecewise(1, time < 5, 2)'
    """
    pieces = [f"{value}, {condition}" for value, condition in zip(values[:-1], conditions, strict=False)]
    return f"piecewise({', '.join([*pieces, values[-1]])})" if len(set(values)) > 1 else values[-1]


def _symbol(name: str, taken: set[str]) -> str:
    """A new identifier that is close to the name and means nothing else in a formula.

    >>> [_symbol(name, {"NF_kB"}) for name in ("p-ERK", "NF kB", "pi", "4EBP1")]
    ['p_ERK', '_NF_kB', '_pi', '_4EBP1']
    """
    symbol = re.sub(r"\W", "_", name, flags=re.ASCII)
    while symbol in taken or not _is_plain_name(symbol):
        symbol = f"_{symbol}"
    return symbol


def _is_plain_name(symbol: str) -> bool:
    parsed = libsbml.parseL3Formula(symbol)
    return parsed is not None and parsed.getType() == libsbml.AST_NAME
