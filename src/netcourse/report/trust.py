"""How far a result can be trusted, in plain words: the same in the terminal, the report and a notebook."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from netcourse.core.courses import TimeCourses
from netcourse.core.findings import Check
from netcourse.core.network import Network
from netcourse.core.prediction.validation import LeftOut, error_ratio
from netcourse.core.sigmoid_dynamics import SigmoidDynamics
from netcourse.core.wording import counted
from netcourse.io.graphs import called_edges, linked_pairs
from netcourse.report.account import gives_probabilities, restriction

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
    "caution": ("note", "Not clearly"),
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
    """What is most likely to help where the data cannot tell.

    That is a knockdown of the untried node whose edges are most in doubt: their sum of p (1 - p) is the largest. The
    number of its linked pairs is no guide, since a node that only follows a hidden cause has many.
    """
    names, data = network.names, network.data
    tried, edges, links = _intervened(data) if data else set(), called_edges(network), linked_pairs(network)
    chance = np.nan_to_num(network.score) if gives_probabilities(network) else network.called / 2
    doubt = np.zeros(len(names))
    for source, target in (*edges, *links, *(link[::-1] for link in links)):
        doubt[source] += chance[target, source] * (1 - chance[target, source])
    reach = chance.sum(axis=0) - chance.diagonal()
    node = max(range(len(names)), key=lambda one: (names[one] not in tried, doubt[one], reach[one]))
    if names[node] in tried:
        return "Repeat the experiments with more replicates, and with more samples while the nodes still change."
    own = {"called edge": sum(source == node for source, _ in edges), "linked pair": sum(node in one for one in links)}
    tested = " and ".join(counted(count, noun) for noun, count in own.items() if count)
    return (
        f"Knock down or block {names[node]}, and follow the other nodes over time."
        + f" That would test its {tested}." * bool(tested)
        + " If your experiments had different treatments, first name them in a treatment column."
        * _may_hide_treatments(network)
    )


def _may_hide_treatments(network: Network) -> bool:
    """A model cannot follow courses that differ for a reason that it was not told."""
    courses = network.data.courses if network.data else ()
    missed = any((check.check, check.verdict) == ("variation explained", "fail") for check in network.reality_checks)
    return missed and len(courses) > 1 and not any(course.perturbed or course.treatments for course in courses)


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
    if untried := len(set(data.nodes) - tried):
        who = f"{untried:,} of the {counted(len(data.nodes), 'node')} {'was' if untried == 1 else 'were'} never"
        text = f"{who if tried else 'No node was'} knocked down or blocked."
        text += " An edge from such a node rests on timing alone, and an unmeasured cause could mimic it."
        if tried and (edges := called_edges(network)):
            timed = sum(network.names[source] not in tried for source, _ in edges)
            text += f" That concerns {f'{timed:,}' if timed else 'none'} of the {counted(len(edges), 'called edge')}."
        yield Remark("note", text)
    else:
        yield Remark("good", "Every node was knocked down or blocked, which is what tells a cause from a correlation.")
    if restricted := restriction(network):
        yield Remark("note", f"{restricted} If another does, its effect may be blamed on one of them.")
    if (steps := sum(len(course.times) - 1 for course in data.courses)) <= len(data.nodes):
        yield Remark(
            "note", f"{steps:,} time steps are few for {len(data.nodes):,} nodes, so many edges will be missed."
        )
    if unsure := int(((network.flag == "unidentified") | (network.flag == "bound")).sum()):
        yield Remark("note", f"The data cannot pin down {unsure:,} of the weights. They are flagged and never called.")
    if np.isnan(network.lower).all():
        yield Remark("note", "This fit gives no intervals, so the uncertainty of each edge is unknown.")
    elif isinstance(network.dynamics, SigmoidDynamics) and called_edges(network):
        limit = "Their intervals assume that each node follows a few saturating inputs, and are too narrow otherwise."
        yield Remark("note", f"Trust the weights' signs more than their sizes. {limit}")
