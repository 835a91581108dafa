"""The reality checks: does a fit follow its data, predict new data, need the order of time, and come back in halves?

They refit parts of the data, for the nodes of the best edges alone. Where a check fails, the scores come down.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.findings import Check
from netcourse.core.knowledge import EdgePrior
from netcourse.core.network import Network
from netcourse.core.parallel import thread_map
from netcourse.core.prediction.validation import error_ratio, on_unseen, variation_explained
from netcourse.core.resampling import held_back, independent_halves, shuffled
from netcourse.core.wording import counted

type Refit = Callable[[TimeCourses, EdgePrior], Network]

_MOST_NODES = 24
_MOST_PREDICTED = 6
_CONFIDENT = 0.9
_FEWEST_STABLE = 4  # calls of both halves together
_CHANCE_CALLS = 2  # so many calls on shuffled data count against no fit
# By the stability's verdict, the highest score of an edge that no half finds, that one finds, and that both find.
_CEILINGS = {"pass": (1, 1, 1), "caution": (0.85, 1, 1), "fail": (0.75, 0.85, 1)}
_CEILINGS_AMONG_RIVALS = {"pass": (0.8, 0.89, 1), "caution": (0.6, 0.75, 0.89), "fail": (0.4, 0.6, 0.8)}
_POOR_MODEL = 0.95  # the ceiling of every edge, for each check of the model that fails


def checked(network: Network, known: EdgePrior, refit: Refit, calls_only: Refit | None = None) -> Network:
    """The network with its checks, and with the scores that they leave. No seed changes them.

    Args:
        calls_only: A quicker `refit`, for the parts from which nothing is predicted.
    """
    rng, chosen = np.random.default_rng(0), _best_nodes(network)
    data, about = network.model.fitted.select([network.names[node] for node in chosen]), known.select(chosen)
    halves = independent_halves(data, rng)
    splits = held_back(data, halves)
    parts = [*halves, *(seen for seen, _ in splits if seen not in halves)]
    # Only edges whose direction rests on time order should vanish with it.
    timed = _open(about) & ~np.any([data.held(course) for course in data.courses], axis=0)
    parts += [disordered := shuffled(data, rng)] * bool(timed.any())

    def attempt(part: TimeCourses) -> Network | None:
        try:
            return (refit if part in dict(splits) else calls_only or refit)(part, about)
        except InputError:  # such as a half that never measured some node
            return None

    fits = dict(zip(parts, thread_map(attempt, parts, "Checking the fit"), strict=True))

    within = np.ix_(chosen, chosen)
    left_out = [
        result for seen, unseen in splits if (fit := fits[seen]) for result in on_unseen(fit, unseen, _MOST_PREDICTED)
    ]
    half_fits = [fit for half in halves if (fit := fits[half])]
    explained, predicted = _variation(variation_explained(network)), _held_out(error_ratio(left_out), bool(halves))
    timing, survival = _shuffling(network.called[within] & timed, fits.get(disordered), timed)
    stability = _stability(half_fits, _open(about))
    if len(chosen) < len(network.names):
        scope = f"This was tried on the {len(chosen)} nodes of the best edges."
        timing, stability = (each._replace(advice=f"{each.advice} {scope}") for each in (timing, stability))

    found = np.full(network.score.shape, int(stability.verdict != "fail"))
    found[within] = sum((fit.score > 0.5) & (fit.weight * network.weight[within] > 0) for fit in half_fits)
    # Half of clean data often misses a true edge. That counts for more where many links are seen to be no edges.
    ceilings = _CEILINGS if network.diagnostics.get("reliance_on_dynamics", 1) > 0.5 else _CEILINGS_AMONG_RIVALS
    ceiling = np.array(ceilings.get(stability.verdict, (1, 1, 1)))[found]
    ceiling = np.minimum(ceiling, _POOR_MODEL ** sum(check.verdict == "fail" for check in (explained, predicted)))
    lowest = np.minimum(ceiling - 0.1, 0.5)
    score = np.where(network.score > 0.5, lowest + (2 * network.score - 1) * (ceiling - lowest), network.score)
    knocked_down = np.any([network.model.data.held(course) for course in network.model.data.courses], axis=0)
    score = np.where(knocked_down, score, np.minimum(score, survival * score + (1 - survival) * 0.4 * np.sqrt(score)))
    return _with_scores(
        network, np.where(_open(known), score, network.score), (explained, predicted, timing, stability)
    )


def _open(known: EdgePrior) -> Bools:
    return ~known.required & ~np.eye(len(known.nodes), dtype=bool)


def _best_nodes(network: Network) -> Ints:
    best = np.where(np.eye(len(network.names), dtype=bool), 0, np.nan_to_num(network.score) + network.called)
    if len(best) <= _MOST_NODES:
        return np.arange(len(best))
    # A target comes with all its regulators, since one that is left out would be a hidden driver.
    order = np.argsort(-best.max(axis=1).round(6), kind="stable")[:_MOST_NODES]
    nodes = [node for target in order for node in (target, best[target].argmax(), *np.flatnonzero(best[target] > 1))]
    return np.sort(list(dict.fromkeys(nodes))[:_MOST_NODES])


def _with_scores(network: Network, score: Floats, checks: tuple[Check, ...]) -> Network:
    if edges := network.by_context:
        kept = np.divide(score, network.score, where=network.score > 0, out=np.ones_like(score))
        edges = replace(edges, score=edges.score * kept, differs=edges.differs * kept)
    return replace(network, score=score, called=network.called & (score > 0.5), by_context=edges, reality_checks=checks)


def _verdict(value: float, passes: float, fails: float) -> Literal["pass", "caution", "fail"]:
    """Values from `passes` on pass, whichever way that is from `fails`."""
    position = (value - fails) / (passes - fails)
    return "pass" if position >= 1 else "caution" if position > 0 else "fail"


def _variation(share: float) -> Check:
    name = "variation explained"
    if np.isnan(share):
        return Check(name, np.nan, "not possible", "No node changes. Stimulate or perturb the system.")
    share = max(share, 0)
    advice = f"Simulated from the first samples, the model explains {100 * share:.0f} % of a typical node's variation."
    if (verdict := _verdict(share, 0.5, 0.1)) != "pass":
        advice += " More replicates, or a stronger stimulus, would lift the responses above the noise."
    return Check(name, share, verdict, advice)


def _held_out(ratio: float, halved: bool) -> Check:
    name = "held-out error"
    if np.isnan(ratio):
        return Check(name, np.nan, "not possible", "No experiment can be predicted from the others. Repeat one.")
    ratio = min(ratio, 1e3)
    advice = f"On data that it had not seen, the model's error is {ratio:.2f} times that of the best naive guess."
    if (verdict := _verdict(ratio, 0.9, 1)) != "pass":
        advice += " More experiments that perturb single nodes would help."
    # An experiment that has no like among the others may be the only evidence of its own edges.
    return Check(name, ratio, "caution" if verdict == "fail" and not halved else verdict, advice)


def _shuffling(real: Bools, fit: Network | None, timed: Bools) -> tuple[Check, float]:
    """Also the share of the calls that the shuffled data does not account for."""
    name = "calls on shuffled data"
    if fit is None:
        advice = "Every source is knocked down, so no direction rests on the order of time alone."
        return Check(name, np.nan, "not possible", advice), 1
    calls, false = int(real.sum()), int((fit.called & timed).sum())
    if not calls and false <= _CHANCE_CALLS:
        return Check(name, np.nan, "not possible", "The fit makes no call that rests on the order of time alone."), 1
    ratio = false / max(calls, 1) * (false > _CHANCE_CALLS)
    advice = f"With the times shuffled, the fit makes {counted(false, 'call')}, against {calls} on the real order."
    if (verdict := _verdict(ratio, 0.25, 0.6)) != "pass":
        advice += " The nodes move together, but time hardly shows which leads. Sample sooner, or knock sources down."
    return Check(name, float(false), verdict, advice), 1 if verdict == "pass" else max(1 - ratio, 0)


def _stability(halves: list[Network], between: Bools) -> Check:
    name = "stability between halves"
    if len(halves) < 2:
        return Check(name, np.nan, "not possible", "The data cannot be split into like halves. Repeat the experiments.")
    first, second = halves
    alike = between & (first.weight * second.weight > 0)
    confident = sum(int(((half.score > _CONFIDENT) & between).sum()) for half in halves)
    back = sum(int(((a.score > _CONFIDENT) & (b.score > 0.5) & alike).sum()) for a, b in (halves, halves[::-1]))
    if not confident:
        return Check(
            name, np.nan, "caution", "Neither half of the data is sure of an edge. Add experiments or replicates."
        )
    advice = f"Between them, two halves of the data make {counted(confident, 'call')} over {_CONFIDENT}."
    advice += f" Of those, the other half repeats {back}."
    if (verdict := _verdict(back / confident, 0.75, 0.4)) != "pass":
        advice += " Edges that both halves do not find have lower scores. Repeating the experiments would test them."
    elif confident < _FEWEST_STABLE:
        verdict, advice = "caution", f"{advice} So few calls say little. Repeating the experiments would test them."
    return Check(name, back / confident, verdict, advice)
