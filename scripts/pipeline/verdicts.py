"""The verdict on one claim of a paper."""

import math
from collections.abc import Mapping
from typing import Any

from pipeline.pages import format_cell
from pipeline.results import Measurement

Claim = Mapping[str, Any]

# The paper's sample and ours are independent, so 95 % of differences lie within 1.96 √2 standard errors.
STANDARD_ERRORS = 2.8
_SIGNS = {"at_least": "≥", "at_most": "≤", "above": ">"}
_TRIVIAL = ("nothing", "every pair")


def judge(claim: Claim, measurement: Measurement | None, control: Measurement | None = None) -> dict[str, Any]:
    """One row of the scorecard. `control` is the same value, measured without the suspected cause of a difference."""
    paper = f"{_SIGNS[claim['bound']]} {claim['paper']}" if "bound" in claim else claim.get("paper")
    row = {"claim": claim["claim"], "paper": paper, "ours": None, "tolerance": None}
    if "not_testable" in claim or measurement is None:
        verdict, notes = "not testable" if "not_testable" in claim else "not built", [claim.get("not_testable")]
    else:
        row |= {"ours": measurement.value, "tolerance": _tolerance(claim, measurement)}
        verdict, notes = _compare(claim, measurement), [measurement.note]
        if verdict == "agrees" and (passing := _trivial_passes(claim, measurement)):
            verdict = "inconclusive"
            notes.insert(0, f"Calling {' or '.join(passing)} would pass too.")
    notes += [claim.get("note"), _cause(claim, control) if verdict == "differs" else None]
    return row | {"verdict": verdict, "note": " ".join(filter(None, notes))}


def _tolerance(claim: Claim, measurement: Measurement) -> float | None:
    if isinstance(claim["paper"], bool | str):
        return None
    sampling = STANDARD_ERRORS * (measurement.standard_error or 0) if measurement.margin is None else measurement.margin
    return float(max(sampling, claim.get("rounding", 0)))


def _compare(claim: Claim, measurement: Measurement) -> str:
    tolerance = _tolerance(claim, measurement)
    if tolerance is None:
        return "agrees" if measurement.value == claim["paper"] else "differs"
    difference, bound = float(measurement.value) - claim["paper"], claim.get("bound")
    if math.isnan(difference + tolerance):
        return "not testable"
    if bound == "above":
        return "agrees" if difference > tolerance else "differs" if difference <= -tolerance else "inconclusive"
    excess = {"at_least": -difference, "at_most": difference, None: abs(difference)}[bound]
    return "agrees" if excess <= tolerance or math.isclose(excess, tolerance, abs_tol=1e-12) else "differs"


def _trivial_passes(claim: Claim, measurement: Measurement) -> list[str]:
    values = zip(_TRIVIAL, measurement.trivial, strict=False)
    return [name for name, value in values if _compare(claim, measurement._replace(value=value)) == "agrees"]


def _cause(claim: Claim, control: Measurement | None) -> str:
    unexplained = "The difference is unexplained."
    if "control" not in claim:
        return str(claim.get("if_differs", unexplained))
    if control is None:
        return unexplained
    outcome = f"{control.note} gives {format_cell(control.value)}"
    if _compare(claim, control) == "agrees":
        return f"{claim['if_differs']} {outcome}, which agrees."
    return f"{outcome}, which does not agree either. {unexplained}"
