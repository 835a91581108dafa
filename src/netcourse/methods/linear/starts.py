"""Lets the data decide how each experiment begins."""

from collections.abc import Sequence

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.methods.linear.experiment import STARTS, StartTerm
from netcourse.methods.linear.tuning import TUNING


def choose_starts(
    options: Sequence[dict[int, StartTerm]], present: Sequence[int], step: Floats, root: Floats
) -> list[int]:
    """For each experiment, the start that the rest of the data predicts best. Those of one study tend to be alike.

    Args:
        options: Each experiment's possible starts.
        step, root: The posterior under the present starts, whose covariance is root · rootᵀ.
    """
    evidence = np.full((len(options), len(STARTS)), -np.inf)
    for row, terms, start in zip(evidence, options, present, strict=True):
        if len(terms) > 1:
            row[list(terms)] = _log_evidence(terms, start, step, root)
    chances = np.zeros(evidence.shape)
    open_choices = np.flatnonzero([len(terms) > 1 for terms in options])
    for index in np.tile(open_choices, 3):
        odds = (TUNING.start_weights + chances.sum(axis=0) - chances[index]) * np.exp(
            evidence[index] - evidence[index].max()
        )
        chances[index] = odds / odds.sum()
    return [
        int(own.argmax()) if own.max() > TUNING.start_switch_odds * own[start] else start
        for own, start in zip(chances, present, strict=True)
    ]


def _log_evidence(terms: dict[int, StartTerm], present: int, step: Floats, root: Floats) -> list[float]:
    """The density of each term's gap, under the posterior from which the present term has been taken out."""
    roots = {start: term.rows[:, :-1] @ root for start, term in terms.items()}
    gaps = {start: term.rows[:, -1] - term.rows[:, :-1] @ step for start, term in terms.items()}
    values, vectors = np.linalg.eigh(np.eye(len(gaps[present])) - roots[present] @ roots[present].T)
    release = vectors / np.sqrt(values.clip(1e-9))
    evidence = []
    for start, term in terms.items():
        link = roots[start] @ roots[present].T @ release
        gap = gaps[start] + link @ (gaps[present] @ release)
        sizes, axes = np.linalg.eigh(roots[start] @ roots[start].T + link @ link.T)
        sizes = 1 + sizes.clip(0)
        evidence.append(term.log_volume - np.log(sizes).sum() / 2 - (gap @ axes) ** 2 @ (1 / sizes) / 2)
    return evidence
