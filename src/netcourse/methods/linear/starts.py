"""Lets the data decide how each experiment begins."""

from collections.abc import Sequence

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.methods.linear.experiment import STARTS, Anchor

_ODDS = np.array([0.2, 0.3, 0.5, 0.3])  # of each of STARTS, in experiments' worth of evidence
_RELUCTANCE = 1.5  # how much likelier another start must be, so that a near tie cannot cycle


def choose_starts(
    options: Sequence[dict[int, Anchor]], present: Sequence[int], step: Floats, root: Floats
) -> list[int]:
    """For each experiment, the start that the rest of the data predicts best. Those of one study tend to be alike.

    Args:
        options: Each experiment's possible starts.
        step, root: The posterior under the present starts, whose covariance is root · rootᵀ.
    """
    evidence = np.full((len(options), len(STARTS)), -np.inf)
    for row, anchors, start in zip(evidence, options, present, strict=True):
        if len(anchors) > 1:
            row[list(anchors)] = _log_evidence(anchors, start, step, root)
    chances = np.zeros(evidence.shape)
    open_choices = np.flatnonzero([len(anchors) > 1 for anchors in options])
    for index in np.tile(open_choices, 3):
        odds = (_ODDS + chances.sum(axis=0) - chances[index]) * np.exp(evidence[index] - evidence[index].max())
        chances[index] = odds / odds.sum()
    return [
        int(own.argmax()) if own.max() > _RELUCTANCE * own[start] else start
        for own, start in zip(chances, present, strict=True)
    ]


def _log_evidence(anchors: dict[int, Anchor], present: int, step: Floats, root: Floats) -> list[float]:
    """The density of each anchor's gap, under the posterior from which the present anchor has been taken out."""
    roots = {start: anchor.rows[:, :-1] @ root for start, anchor in anchors.items()}
    gaps = {start: anchor.rows[:, -1] - anchor.rows[:, :-1] @ step for start, anchor in anchors.items()}
    values, vectors = np.linalg.eigh(np.eye(len(gaps[present])) - roots[present] @ roots[present].T)
    release = vectors / np.sqrt(values.clip(1e-9))
    evidence = []
    for start, anchor in anchors.items():
        link = roots[start] @ roots[present].T @ release
        gap = gaps[start] + link @ (gaps[present] @ release)
        sizes, axes = np.linalg.eigh(roots[start] @ roots[start].T + link @ link.T)
        sizes = 1 + sizes.clip(0)
        evidence.append(anchor.log_volume - np.log(sizes).sum() / 2 - (gap @ axes) ** 2 @ (1 / sizes) / 2)
    return evidence
