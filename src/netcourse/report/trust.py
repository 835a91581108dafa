"""How far a result can be trusted, in plain words: the same in the terminal, the report and a notebook."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from netcourse.core.courses import TimeCourses
from netcourse.core.findings import Check
from netcourse.core.network import Network
from netcourse.core.prediction.validation import LeftOut, error_ratio
from netcourse.core.sigmoid_dynamics import SigmoidDynamics
from netcourse.core.wording import counted, listed
from netcourse.io.graphs import called_edges, linked_pairs

type Tone = Literal["good", "note", "bad"]

_CLEARLY_BETTER = 0.9  # an error must be below this share of the naive guess's
_GOOD_FIT = 0.5
_QUESTIONS = {
    "variation explained": "Does the model follow the data?",
    "held-out error": "Does it predict data that it has not seen?",
    "calls on shuffled data": "Do the edges vanish when the times are shuffled?",
    "stability between halves": "Does half of the data give the same edges?",
}
_ANSWERS: dict[str, tuple[Tone, str]] = {
    "pass": ("good", "Yes"),
    "caution": ("note", "Partly"),
    "fail": ("bad", "No"),
    "not possible": ("note", "Cannot be checked"),
    "not needed": ("good", "Not needed"),
}


class Remark(NamedTuple):
    tone: Tone
    text: str


class Answer(NamedTuple):
    """A reality check as a question and its answer."""

    tone: Tone
    question: str
    answer: str
    check: Check


def answers(network: Network) -> list[Answer]:
    """The network's reality checks, if its method makes any."""
    return [
        Answer(tone, _QUESTIONS.get(check.check, check.check), answer, check)
        for check in network.reality_checks
        for tone, answer in [_ANSWERS["not needed" if _is_needless(check, network) else check.verdict]]
    ]


def _is_needless(check: Check, network: Network) -> bool:
    """Shuffling tests directions that rest on timing. That there are none must not count against the best design."""
    if (check.check, check.verdict) != ("calls on shuffled data", "not possible") or network.data is None:
        return False
    sources = {network.names[source] for source, _ in called_edges(network)}
    return bool(sources) and sources <= set(chain(*(course.perturbed for course in network.data.courses)))


def findings(network: Network) -> list[Remark]:
    """What the method says of its fit. All is a reason for doubt, but for what it marks as a mere note."""
    notes = {finding.sentence for finding in network.findings if finding.severity == "note"}
    return [Remark("note" if text in notes else "bad", text) for text in network.diagnostics.get("warnings", [])]


def verdict(network: Network, left_out: Sequence[LeftOut] = ()) -> Remark:
    """Only data that the fit has not seen can earn the best verdict, since many weights fit almost anything."""
    checks, asked = answers(network), [remark.tone for remark in _left_out(left_out)]
    tones = [check.tone for check in checks] + asked
    if not called_edges(network):
        return Remark("bad", "The data cannot tell which node acts on which, so no edge is called. Edges may exist.")
    if "bad" in tones:
        failed = sum(check.tone == "bad" for check in checks)
        cause = f"fails {failed} of its {len(checks)} reality checks" if failed else "does not predict left-out data"
        return Remark(
            "bad", f"The data cannot tell whether these edges are real: the fit {cause}. Take them as guesses."
        )
    if not tones:
        return Remark("note", "Take these edges as hypotheses: this fit has no reality checks.")
    if "note" in tones:
        passed = f"passes {sum(check.tone == 'good' for check in checks)} of its {len(checks)} reality checks"
        undecided = any(check.tone == "note" for check in checks)
        cause = f"the fit {passed}, and fails none" if undecided else "no left-out experiment confirms the model"
        return Remark("note", f"Take these edges as hypotheses: {cause}.")
    success = (
        "The fit passes every reality check that applies" if checks else "The model predicts data that it had not seen"
    )
    if any(remark.tone == "bad" for remark in findings(network)):
        return Remark("note", f"{success}, but read the warnings.")
    return Remark("good", f"{success}. Its called edges are worth testing.")


def next_experiment(network: Network) -> str:
    """The experiment that is most likely to help where the data cannot tell."""
    names, data = network.names, network.data
    tried = _intervened(data) if data else set()
    if links := linked_pairs(network):
        pairs = Counter(names[node] for node in chain(*links))
        node = min(pairs, key=lambda name: (name in tried, -pairs[name]))
        whose = f"its {counted(pairs[node], 'linked pair')}"
        if node in tried:
            return f"Knock down or block {node} again, with more samples soon after the start, to orient {whose}."
        return f"Knock down or block {node}, and follow the other nodes over time. That can orient {whose}."
    if untried := [position for position, name in enumerate(names) if name not in tried]:
        reach = np.nansum(np.where(np.eye(len(names), dtype=bool), 0, network.score), axis=0)
        node = names[max(untried, key=reach.__getitem__)]
        return f"Knock down or block {node}, which no experiment did, and follow the other nodes over time."
    return "Repeat the experiments with more replicates, and with more samples while the nodes still change."


def remarks(network: Network, data: TimeCourses, explained: float, left_out: Sequence[LeftOut]) -> list[Remark]:
    """What else bears on the verdict. `explained` is the share of the variation that the fitted curves account for."""
    found = [*findings(network), *_left_out(left_out)]
    if network.dynamics is None:
        found.append(Remark("note", "This method gives no model to simulate, so its fit cannot be checked."))
    elif not network.reality_checks:
        if np.isfinite(explained):
            text = f"The fitted courses account for {100 * explained:.0f} % of the variation in the data."
            found.append(Remark("good" if explained >= _GOOD_FIT else "bad", text))
        if not left_out:
            found.append(Remark("note", "No experiment was left out and predicted. --leave-out N asks for that."))
    if network.dynamics is not None:
        found += [Remark("bad", text) for text in network.model.instability()]
    return [*found, *_design(network, data)]


def _left_out(checks: Sequence[LeftOut]) -> Iterator[Remark]:
    if done := [check for check in checks if not check.obstacle]:
        ratio = error_ratio(done)
        subject = f"On {counted(len(done), 'left-out experiment')}, the model"
        if ratio < _CLEARLY_BETTER:
            yield Remark("good", f"{subject}'s error is {100 * (1 - ratio):.0f} % below the best naive guess's.")
        elif _CLEARLY_BETTER * ratio <= 1:
            yield Remark("note", f"{subject} does about as well as the best naive guess.")
        else:
            yield Remark("bad", f"{subject} does worse than the best naive guess.")
    elif checks:
        yield Remark("note", f"No left-out experiment could be predicted. {checks[0].obstacle}")


def _intervened(data: TimeCourses) -> set[str]:
    blocked = (data.targets.get(label, ()) for label in data.treatments)
    return set(chain(*(course.perturbed for course in data.courses), *blocked))


def _design(network: Network, data: TimeCourses) -> Iterator[Remark]:
    tried = _intervened(data)
    if never := [node for node in data.nodes if node not in tried]:
        who = f"{listed(never)} {'was' if len(never) == 1 else 'were'} never" if tried else "No node was"
        risk = "An edge from such a node rests on timing alone, and an unmeasured cause could mimic it."
        yield Remark("note", f"{who} knocked down or blocked. {risk}")
    else:
        yield Remark("good", "Every node was knocked down or blocked, which is what tells a cause from a correlation.")
    if (steps := sum(len(course.times) - 1 for course in data.courses)) <= len(data.nodes):
        yield Remark("note", f"{steps} time steps are few for {len(data.nodes)} nodes, so many edges will be missed.")
    if unsure := int(((network.flag == "unidentified") | (network.flag == "bound")).sum()):
        yield Remark("note", f"The data cannot pin down {unsure:,} of the weights. They are flagged and never called.")
    if np.isnan(network.lower).all():
        yield Remark("note", "This fit gives no intervals, so the uncertainty of each edge is unknown.")
    elif isinstance(network.dynamics, SigmoidDynamics):
        limit = "Their intervals assume that each node follows a few saturating inputs, and are too narrow otherwise."
        yield Remark("note", f"Trust the weights' signs more than their sizes. {limit}")
