"""The fitted model as SBML Level 3: a species and a rate rule for each node, and a parameter for each treatment."""

import re
from collections.abc import Sequence
from pathlib import Path

import libsbml

from netcourse import __version__
from netcourse.core.dynamics import Dynamics

_COMPARTMENT = "cell"


def write_sbml(dynamics: Dynamics, nodes: Sequence[str], treatments: Sequence[str], path: Path) -> None:
    """The point estimate, from the unperturbed state at the first time, with every treatment off."""
    document = libsbml.SBMLDocument(3, 2)
    model = document.createModel("netcourse_fit")
    compartment = model.createCompartment()
    compartment.initDefaults()
    compartment.setId(_COMPARTMENT)
    compartment.setSize(1)
    symbols = _symbols([*nodes, *treatments])
    states, doses = symbols[: len(nodes)], symbols[len(nodes) :]
    for symbol, label in zip(doses, treatments, strict=True):
        parameter = model.createParameter()
        parameter.setId(symbol)
        parameter.setName(label)
        parameter.setValue(0)
        parameter.setConstant(True)
    formulas = dynamics.formulas(states, doses)
    for symbol, node, level, formula in zip(states, nodes, dynamics.initial[0].tolist(), formulas, strict=True):
        species = model.createSpecies()
        species.initDefaults()
        species.setId(symbol)
        species.setName(node)
        species.setCompartment(_COMPARTMENT)
        species.setInitialConcentration(level)
        rule = model.createRateRule()
        rule.setVariable(symbol)
        rule.setMath(libsbml.parseL3Formula(formula))
    writer = libsbml.SBMLWriter()
    writer.setProgramName("netcourse")
    writer.setProgramVersion(__version__)
    path.write_text(writer.writeSBMLToString(document), encoding="utf-8")


def _symbols(names: Sequence[str]) -> list[str]:
    """Distinct identifiers that are close to the names and mean nothing else in a formula.

    >>> _symbols(["NF-kB", "NF kB", "pi", "4EBP1"])
    ['NF_kB', '_NF_kB', '_pi', '_4EBP1']
    """
    taken = dict.fromkeys([_COMPARTMENT, "netcourse_fit"])
    for name in names:
        symbol = re.sub(r"\W", "_", name, flags=re.ASCII)
        while symbol in taken or not _is_plain_name(symbol):
            symbol = f"_{symbol}"
        taken[symbol] = None
    return list(taken)[2:]


def _is_plain_name(symbol: str) -> bool:
    parsed = libsbml.parseL3Formula(symbol)
    return parsed is not None and parsed.getType() == libsbml.AST_NAME
