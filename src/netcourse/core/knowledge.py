"""What a user knows about the edges before seeing the data."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import log_expit, logit, softmax

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.pathways import Pathways

if TYPE_CHECKING:
    import pandas as pd

Pairs = Collection[Sequence[Any]]
"""Edges as (source, target), or as (source, target, sign) with a sign of 1, -1 or, if unknown, 0."""

LIKELY = 0.7
"""The prior probability of an edge that is called likely."""

_TRUSTS = np.linspace(0, 6, 25)
# Before the data, one map in three is taken to be useless, and the others to raise an edge's odds about tenfold.
_TRUST_PRIOR = np.append(1 / 3, 2 / 3 * softmax(-(((_TRUSTS[1:] - 2.3) / 1.3) ** 2) / 2))
_BASE_LOG_ODDS = np.linspace(-10, 3, 53)
_DECISIVE = 15.0  # a log Bayes factor past which more evidence changes nothing
_STRONG_SUPPORT = 0.5  # only an edge with more support than this can be overruled
_OVERRULED = 0.1  # the probability that is left to it then


@dataclass(frozen=True, eq=False)
class EdgePrior:
    """Prior knowledge of the edges. Every matrix has a row a target and a column a source.

    Attributes:
        stated: The probability that the user gave: 0 if ruled out, 1 if required, `LIKELY`, or NaN if unknown.
        sign: The expected sign, or 0. It binds a required edge, and only inclines any other.
        support: How strongly a pathway map backs each edge, from 0 to 1. A method multiplies the edge's prior odds
            by exp(trust × support), with the trust from `learn_trust`.
        given, used, through_unmeasured: The counts of the map's rows, as in `Pathways`.
    """

    nodes: tuple[str, ...]
    stated: Floats
    sign: Floats
    support: Floats
    given: int = 0
    used: int = 0
    through_unmeasured: int = 0

    @classmethod
    def of(
        cls,
        data: TimeCourses,
        regulators: Collection[str] | None = None,
        required: Pairs = (),
        forbidden: Pairs = (),
        likely: Pairs = (),
        prior: pd.DataFrame | None = None,
    ) -> EdgePrior:
        """With `regulators`, other nodes act on nothing but themselves, unless an edge is required or likely.

        `prior` has the columns `source`, `target` and perhaps `score` and `sign`. It may name unmeasured nodes.
        """
        size = len(data.nodes)
        pathways = Pathways.empty(size) if prior is None else Pathways.of(prior, data.nodes)
        stated, sign = np.full((size, size), np.nan), pathways.sign
        if regulators is not None:
            stated[~np.eye(size, dtype=bool)] = 0
            stated[:, [data.index(node) for node in regulators]] = np.nan
        for pairs, probability in ((likely, LIKELY), (required, 1.0), (forbidden, 0.0)):
            for pair in pairs:
                edge, own_sign = _known_edge(data, pair)
                if probability == 0 and stated[edge] > 0:
                    raise InputError(f"The edge {pair[0]} -> {pair[1]} is both expected and forbidden. Choose one.")
                if own_sign or (probability == 1 and stated[edge] != 1):  # a map's sign must not bind
                    sign[edge] = own_sign
                stated[edge] = probability
        support = np.where(np.isnan(stated), pathways.support, 0)
        return cls(data.nodes, stated, sign, support, pathways.given, pathways.used, pathways.through_unmeasured)

    @property
    def allowed(self) -> Bools:
        return np.asarray(self.stated != 0)

    @property
    def required(self) -> Bools:
        return np.asarray(self.stated == 1)

    def select(self, nodes: Ints) -> EdgePrior:
        """The edges among the nodes at these positions."""
        within, names = np.ix_(nodes, nodes), tuple(self.nodes[node] for node in nodes)
        return replace(
            self, nodes=names, stated=self.stated[within], sign=self.sign[within], support=self.support[within]
        )

    def learn_trust(self, log_bayes_factors: Floats) -> float:
        """The posterior mean of the trust, from 0 to 6, given the data's evidence for each edge (NaN for none).

        The density of the network is integrated out, so only a difference between the edges with support and those
        without it counts. With no evidence either way the trust is about 1.6, a factor of 5 on the odds.
        """
        judged = np.isnan(self.stated) & ~np.isnan(log_bayes_factors) & ~np.eye(len(self.nodes), dtype=bool)
        support, evidence = self.support[judged], log_bayes_factors[judged].clip(-_DECISIVE, _DECISIVE)
        if not support.any():
            return float(_TRUST_PRIOR @ _TRUSTS)
        # Edges that are nearly alike are taken together, so that the cost hardly grows with the network.
        cells, counts = np.unique(np.round(20 * support) + 1j * np.round(4 * evidence), return_counts=True)
        log_odds = _BASE_LOG_ODDS[:, np.newaxis, np.newaxis] + np.outer(_TRUSTS, cells.real / 20)
        likelihood = np.logaddexp(log_expit(-log_odds), log_expit(log_odds) + cells.imag / 4) @ counts
        density = -(((_BASE_LOG_ODDS - logit(min(2 / len(self.nodes), 0.4))) / 2) ** 2) / 2
        return float(softmax(likelihood + density[:, np.newaxis] + np.log(_TRUST_PRIOR)).sum(axis=0) @ _TRUSTS)

    def diagnostics(self, trust: float, score: Floats, weight: Floats) -> dict[str, Any]:
        """{"prior": what became of the map and the likely edges}, or nothing if there were none.

        An edge is overruled if the data leaves it improbable, or makes it probable with the other sign.
        """
        likely = self.stated == LIKELY
        if not self.given and not likely.any():
            return {}
        opposed = (score > 0.5) & (weight * self.sign < 0)
        overruled = (likely | (self.support > _STRONG_SUPPORT)) & ((score < _OVERRULED) | opposed)
        summary = {
            "given": self.given + int(likely.sum()),
            "used": self.used + int(likely.sum()),
            "through_unmeasured": self.through_unmeasured,
            "trust": float(np.tanh(trust / 2)) if self.given else LIKELY,
            "overruled": [[self.nodes[source], self.nodes[target]] for source, target in np.argwhere(overruled.T)],
        }
        return {"prior": summary}


def _known_edge(data: TimeCourses, pair: Sequence[Any]) -> tuple[tuple[int, int], float]:
    """The edge's place in a matrix, and its sign."""
    if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) not in (2, 3):
        raise InputError(f"Give each known edge as a (source, target) pair or as (source, target, sign), not {pair!r}.")
    source, target, sign = pair[0], pair[1], pair[2] if len(pair) == 3 else 0
    if sign not in (-1, 0, 1):
        raise InputError(f"The sign of {source} -> {target} must be 1, -1 or, if unknown, 0, not {sign!r}.")
    return (data.index(target), data.index(source)), float(sign)
