"""How well an inferred network matches the true one.

Matrices have a row a target and a column a source. Self-edges are left out unless a function is told otherwise.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.network import Network
from netcourse.core.simulation import UNJUDGED

CONFIDENT = 0.9
"""The score above which a user is likely to trust an edge."""


class Calls(NamedTuple):
    """Paper B's Eqs. 8-10, with the counts behind them. Each is 0 where its denominator is."""

    predicted: Floats
    correct: Floats
    ppv: Floats
    recall: Floats
    f: Floats


def candidates(size: int, self_edges: bool = False) -> Bools:
    """The pairs that are scored."""
    return np.ones((size, size), bool) if self_edges else ~np.eye(size, dtype=bool)


def score_calls(called: Bools, exists: Bools, self_edges: bool = False) -> Calls:
    """Score yes-or-no calls, whatever their sign. Leading axes broadcast, so many settings are scored at once.

    >>> float(score_calls(np.ones((3, 3), bool), np.eye(3, k=-1, dtype=bool)).f)
    0.5
    """
    scored = candidates(exists.shape[-1], self_edges)
    predicted, true, correct = (
        (edges & scored).sum(axis=(-2, -1), dtype=float) for edges in (called, exists, called & exists)
    )
    ppv, recall = correct / np.maximum(predicted, 1), correct / np.maximum(true, 1)
    return Calls(predicted, correct, ppv, recall, 2 * correct / np.maximum(predicted + true, 1))


def all_pairs_f(exists: Bools, self_edges: bool = False) -> Floats:
    """The F of calling every pair, which needs no data: 2E / (E + pairs)."""
    return score_calls(np.ones_like(exists), exists, self_edges).f


def _counts_by_threshold(score: Floats, exists: Bools) -> tuple[Floats, Floats]:
    """True and false calls as the threshold falls past each distinct score, from none called. NaN ranks last."""
    score = np.where(np.isnan(score), -np.inf, score)
    order = np.argsort(-score, kind="stable")
    ends = np.flatnonzero(np.append(score[order][1:] != score[order][:-1], True))
    true = np.append(0.0, np.cumsum(exists[order])[ends])
    return true, np.append(0, ends + 1) - true


def ranking_aupr(score: Floats, exists: Bools) -> float:
    """The average precision of a list of scores. Chance gives about the share that exist."""
    if not exists.any():
        return np.nan
    true, false = _counts_by_threshold(score, exists)
    return float(np.diff(true) @ (true[1:] / (true + false)[1:]) / true[-1])


def ranking_auroc(score: Floats, exists: Bools) -> float:
    """The area under the ROC curve of a list of scores, in which ties count half. Chance gives 0.5."""
    if exists.all() or not exists.any():
        return np.nan
    true, false = _counts_by_threshold(score, exists)
    return float(np.trapezoid(true, false) / (true[-1] * false[-1]))


def aupr(score: Floats, exists: Bools) -> float:
    """`ranking_aupr` over the ordered pairs of distinct nodes."""
    scored = candidates(len(exists))
    return ranking_aupr(score[scored], exists[scored])


def auroc(score: Floats, exists: Bools) -> float:
    """`ranking_auroc` over the ordered pairs of distinct nodes."""
    scored = candidates(len(exists))
    return ranking_auroc(score[scored], exists[scored])


def sign_accuracy(estimate: Floats, truth: Floats) -> float:
    """Paper A's balanced accuracy: the mean, over the two true signs, of the share estimated with that sign."""
    shares = [np.mean(np.sign(estimate[side]) == sign) for sign in (1, -1) if (side := np.sign(truth) == sign).any()]
    return float(np.mean(shares)) if shares else np.nan


def aligned(truth: Network, names: Sequence[str]) -> Network:
    """A true network on these nodes, in this order. A node that it lacks has no edges."""
    order = [truth.names.index(name) if name in truth.names else -1 for name in names]
    pairs = np.ix_(order, order)
    called = np.pad(truth.called, (0, 1))
    weight, basal, stimulus = (np.pad(part, (0, 1)) for part in (truth.weight, truth.basal, truth.stimulus))
    flags = {UNJUDGED: np.pad(truth.flag == UNJUDGED, (0, 1))[pairs]}
    return Network.of(
        names, called=called[pairs], weight=weight[pairs], flags=flags, basal=basal[order], stimulus=stimulus[order]
    )


def scored_pairs(network: Network, truth: Network) -> Bools:
    """The pairs of distinct nodes that the user did not rule out, and that the reference judges."""
    pairs: Bools = candidates(len(truth.names)) & (network.flag != "forbidden") & (truth.flag != UNJUDGED)
    return pairs


def score_network(network: Network, truth: Network) -> dict[str, float]:
    """Every score of one network against a true one with the same nodes in the same order, as `aligned` gives.

    `signed_recall` is the share of true edges called with the right sign, and `null_called` the share of absent
    edges called. `rmse` and `coverage` compare all weights, self-edges included, and need true weights to mean much.
    """
    if network.names != truth.names:
        raise ValueError("The networks must have the same nodes in the same order.")
    scored, judged = scored_pairs(network, truth), truth.flag != UNJUDGED
    called, exists = network.called & scored, truth.called & scored
    confident = (network.score > CONFIDENT) & scored
    right_sign = called & (np.sign(network.weight) == np.sign(truth.weight))
    signed = exists & np.isfinite(truth.weight)
    bounded = np.isfinite(truth.weight) & ~np.isnan(network.lower) & judged
    return {
        "true_edges": float(exists.sum()),
        **{name: float(value) for name, value in score_calls(called, exists)._asdict().items()},
        "confident": float(confident.sum()),
        "confident_true": float((confident & exists).sum()),
        "f_all_pairs": float(score_calls(scored, exists).f),
        "f_with_self": float(score_calls(network.called & judged, truth.called, self_edges=True).f),
        "aupr": ranking_aupr(network.score[scored], exists[scored]),
        "aupr_chance": _share(exists, scored),
        "auroc": ranking_auroc(network.score[scored], exists[scored]),
        "signed_recall": _share(right_sign, signed) if np.isfinite(network.weight).any() else np.nan,
        "null_called": _share(network.called, scored & ~exists),
        "rmse": float(np.sqrt(np.mean((network.weight - truth.weight) ** 2))),
        "coverage": _share((network.lower <= truth.weight) & (truth.weight <= network.upper), bounded),
    }


def _share(hits: Bools, among: Bools) -> float:
    total = np.count_nonzero(among)
    return float(np.count_nonzero(hits & among) / total) if total else np.nan
