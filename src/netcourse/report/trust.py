"""How far a result can be trusted, in plain words."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from netcourse.core.courses import TimeCourses
from netcourse.core.network import Network
from netcourse.core.prediction.courses import node_spreads
from netcourse.core.prediction.validation import LeftOut
from netcourse.core.sigmoid_dynamics import SigmoidDynamics
from netcourse.core.wording import listed
from netcourse.report.curves import Curve

_CLEARLY_BETTER = 0.9  # an error must be below this share of that of no change
_GOOD_FIT = 0.5


class Finding(NamedTuple):
    tone: Literal["good", "note", "bad"]
    text: str


class Trust(NamedTuple):
    """A verdict, and the findings behind it."""

    verdict: Finding
    findings: list[Finding]


def assess(network: Network, data: TimeCourses, curves: Sequence[Curve], checks: Sequence[LeftOut]) -> Trust:
    """Only a left-out experiment can earn the best verdict, since a model with many weights fits almost anything."""
    prediction = _prediction(network, checks)
    findings = [prediction, *_fit(network, data, curves), *_design(network, data)]
    findings += [Finding("bad", str(warning)) for warning in network.diagnostics.get("warnings", [])]
    if network.called.sum() == network.called.trace():
        verdict = Finding("note", "The data support no edge between nodes. That does not show that there is none.")
    elif prediction.tone == "bad":
        verdict = Finding("bad", "Treat these edges as guesses: the model did not predict data that it had not seen.")
    elif prediction.tone == "note":
        verdict = Finding("note", "Treat these edges as hypotheses: no left-out experiment confirms the model.")
    elif any(finding.tone == "bad" for finding in findings):
        verdict = Finding("note", "The model predicts data that it had not seen, but read the warnings below.")
    else:
        verdict = Finding("good", "The model predicts data that it had not seen. Its called edges are worth testing.")
    return Trust(verdict, findings)


def _prediction(network: Network, checks: Sequence[LeftOut]) -> Finding:
    done = [check for check in checks if not check.obstacle]
    if network.dynamics is None:
        return Finding("note", "This method gives no model to simulate, so its fit and predictions are not checked.")
    if not checks:
        return Finding("note", "No experiment was left out and predicted. Each costs a fit; --leave-out asks for it.")
    if not done:
        return Finding("note", f"No left-out experiment could be predicted. {checks[0].obstacle}")
    ours, no_change = np.linalg.norm([(check.error, check.no_change_error) for check in done], axis=0)
    subject = "one left-out experiment" if len(done) == 1 else f"{len(done)} left-out experiments"
    if ours < _CLEARLY_BETTER * no_change:
        gain = 100 * (1 - ours / no_change)
        return Finding("good", f"On {subject}, the model's error is {gain:.0f} % below that of predicting no change.")
    if _CLEARLY_BETTER * ours <= no_change:
        return Finding("note", f"On {subject}, the model does about as well as predicting no change.")
    return Finding("bad", f"On {subject}, the model does worse than predicting no change.")


def _fit(network: Network, data: TimeCourses, curves: Sequence[Curve]) -> Iterator[Finding]:
    if network.dynamics is None:
        return
    # First samples and perturbed nodes are given to the model, so they are no credit to it.
    measured = np.vstack([np.where(data.held(course), np.nan, course.mean)[1:] for course in data.courses])
    fitted = np.vstack([curve.fit[curve.parts :: curve.parts] for curve in curves])
    values, spreads = np.ma.masked_invalid(measured), node_spreads(data)
    if total := (((values - values.mean(axis=0)) / spreads) ** 2).sum():
        share = max(1 - (((values - np.nan_to_num(fitted, nan=1e100)) / spreads) ** 2).sum() / total, 0)
        text = f"The fitted courses account for {100 * share:.0f} % of the variation in the data."
        yield Finding("good" if share >= _GOOD_FIT else "bad", text)
    yield from (Finding("bad", text) for text in network.model.instability())


def _design(network: Network, data: TimeCourses) -> Iterator[Finding]:
    perturbed = {node for course in data.courses for node in course.perturbed}
    never = [node for node in data.nodes if node not in perturbed]
    if not never:
        yield Finding("good", "Every node was perturbed, which is what tells a cause from a correlation.")
    else:
        who = f"{listed(never)} {'was' if len(never) == 1 else 'were'} never" if perturbed else "No node was"
        risk = "An edge from such a node rests on timing alone, and an unmeasured cause could mimic it."
        yield Finding("note", f"{who} knocked down. {risk}")
    if (steps := sum(len(course.times) - 1 for course in data.courses)) <= len(data.nodes):
        yield Finding("note", f"{steps} time steps are few for {len(data.nodes)} nodes, so many edges will be missed.")
    if unsure := int(np.isin(network.flag, ("unidentified", "bound")).sum()):
        yield Finding("note", f"The data cannot pin down {unsure} of the weights. They are flagged and never called.")
    if np.isnan(network.lower).all():
        yield Finding("note", "This fit gives no intervals, so the uncertainty of each edge is unknown.")
    elif isinstance(network.dynamics, SigmoidDynamics):
        limit = "Their intervals assume that each node follows a few saturating inputs, and are too narrow otherwise."
        yield Finding("note", f"Trust the weights' signs more than their sizes. {limit}")
