"""Scores for measured data, where no full network is known."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from netcourse.core.arrays import Floats
from netcourse.core.network import Network
from netcourse.evaluation.scores import CONFIDENT, aligned, candidates, ranking_auroc, scored_pairs


def jackknifed[Unit](measure: Callable[[list[Unit]], float], units: Sequence[Unit]) -> tuple[float, float]:
    """A measure of some independent units, and its standard error from leaving out each in turn (Tukey 1958).

    >>> jackknifed(lambda values: sum(values) / len(values), [1, 3])
    (2.0, 1.0)
    """
    every = list(units)
    if len(every) < 2:
        return measure(every), np.nan
    partial = pd.Series([measure(every[:place] + every[place + 1 :]) for place in range(len(every))])
    return measure(every), float(np.sqrt((len(every) - 1) * np.var(partial.dropna())))


def reference_auroc(network: Network, truth: Network) -> tuple[float, float]:
    """The AUROC over the pairs that a reference judges, and its standard error over targets."""
    truth = aligned(truth, network.names)
    scored = scored_pairs(network, truth)
    return jackknifed(
        lambda rows: ranking_auroc(network.score[rows][scored[rows]], truth.called[rows][scored[rows]]),
        np.flatnonzero(scored.any(axis=1)).tolist(),
    )


def reach(score: Floats) -> Floats:
    """The strength of the best path from each source (a column) to each target: that of its weakest edge.

    >>> reach(np.array([[0, 0, 0], [0.9, 0, 0], [0.1, 0.6, 0]]))[2].tolist()
    [0.6, 0.6, 0.0]
    """
    best = np.abs(np.nan_to_num(score))
    for through in range(len(best)):
        best = np.maximum(best, np.minimum.outer(best[:, through], best[through]))
    return best


def downstream_auroc(network: Network, source: str, changed: pd.DataFrame) -> tuple[float, float]:
    """HPN-DREAM's score 1A, and its standard error over nodes.

    The score is how well paths from an inhibited node rank the nodes that changed, on average over experiments. The
    inhibited node is ranked too, by its best loop. Self-edges do not count as loops.

    Args:
        changed: Yes or no, with a row a node and a column an experiment.
    """
    names = list(network.names)
    strength = reach(np.where(candidates(len(names)), network.score, 0))[:, names.index(source)]
    experiments = changed.loc[names].to_numpy().T
    return jackknifed(
        lambda nodes: float(np.mean([ranking_auroc(strength[nodes], moved[nodes]) for moved in experiments])),
        range(len(names)),
    )


def ranked_by(prior: pd.DataFrame, names: Sequence[str]) -> Network:
    """A prior's source, target and score as a network that has seen no data. Pairs that it omits score 0."""
    matrix = prior.pivot_table("score", "target", "source").reindex(index=list(names), columns=list(names))
    score = matrix.fillna(0).to_numpy()
    return Network.of(names, called=score > 0.5, score=score)


def calls(network: Network) -> int:
    """How many edges between distinct nodes are called."""
    return int((network.called & candidates(len(network.names))).sum())


def recurring(first: Network, second: Network) -> tuple[int, int]:
    """How many of either network's edges over 0.9 are over 0.5 with the same sign in the other, and of how many."""
    between, same_sign = candidates(len(first.names)), first.weight * second.weight > 0
    back = confident = 0
    for one, other in ((first, second), (second, first)):
        edges = (one.score > CONFIDENT) & between
        back += int((edges & same_sign & (other.score > 0.5)).sum())
        confident += int(edges.sum())
    return back, confident
