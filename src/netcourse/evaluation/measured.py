"""Scores for measured data, where no full network is known."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from netcourse.core.arrays import Floats
from netcourse.core.network import Network
from netcourse.evaluation.scores import CONFIDENT, candidates, ranking_auroc


def reach(score: Floats) -> Floats:
    """The strength of the best path from each source (a column) to each target: that of its weakest edge.

    >>> reach(np.array([[0, 0, 0], [0.9, 0, 0], [0.1, 0.6, 0]]))[2].tolist()
    [0.6, 0.6, 0.0]
    """
    best = np.abs(np.nan_to_num(score))
    for through in range(len(best)):
        best = np.maximum(best, np.minimum.outer(best[:, through], best[through]))
    return best


def downstream_auroc(network: Network, source: str, changed: pd.DataFrame) -> float:
    """HPN-DREAM's score 1A: how well paths from an inhibited node rank the nodes that changed, on average.

    The inhibited node is ranked too, by its best loop. Self-edges do not count as loops.

    Args:
        changed: Yes or no, with a row a node and a column an experiment.
    """
    names = list(network.names)
    strength = reach(np.where(candidates(len(names)), network.score, 0))[:, names.index(source)]
    return float(np.mean([ranking_auroc(strength, experiment) for experiment in changed.loc[names].to_numpy().T]))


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
