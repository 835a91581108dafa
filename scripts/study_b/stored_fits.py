"""An experiment's fits of single courses, arranged for tuning and consensus."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netcourse.core.arrays import Bools
from netcourse.core.courses import natural_key
from netcourse.core.network import Network
from netcourse.evaluation.tuning import Candidates, projection_candidates, tsni_candidates
from pipeline.grids import Key
from pipeline.network_tables import Fit
from pipeline.results import Results

_SWEPT = ("p_enter", "restk")
_WITHIN_SCENARIO = ("replicate", "course", *_SWEPT)


class Scenario(NamedTuple):
    """One method at one point of the grid and one noise level. `exists` has the shape (networks, targets, sources)."""

    key: Key
    names: tuple[str, ...]
    replicates: list[int]
    exists: Bools
    candidates: Candidates


def scenarios(results: Results, experiment: str, methods: Sequence[str] = (), **key: Any) -> Iterator[Scenario]:
    """Every scenario of these methods, or of all, that has these values in its key."""
    truths = results.truths(experiment)
    for method in methods or results.experiments[experiment]["networks"]:
        grouped: dict[tuple[tuple[str, Any], ...], list[Fit]] = defaultdict(list)
        for fit in results.networks(experiment, method, **key):
            grouped[tuple(item for item in fit.key.items() if item[0] not in _WITHIN_SCENARIO)].append(fit)
        for items, fits in grouped.items():
            firsts = {fit.key["replicate"]: fit.key for fit in fits}
            true = [next(t.network for t in truths if t.key.items() <= own.items()) for own in firsts.values()]
            yield Scenario(
                {"method": method, **dict(items)},
                fits[0].network.names,
                list(firsts),
                np.array([_in_natural_order(network) for network in true]),
                _candidates(method, fits, len(firsts)),
            )


def _in_natural_order(truth: Network) -> Bools:
    order = [truth.names.index(name) for name in sorted(truth.names, key=natural_key)]
    return truth.called[np.ix_(order, order)]


def _candidates(method: str, fits: Sequence[Fit], networks: int) -> Candidates:
    """Fits come by replicate, then by course, then by the values of the sweep."""
    sweep = dict.fromkeys(tuple(item for item in fit.key.items() if item[0] in _SWEPT) for fit in fits)
    options = [dict(items) for items in sweep]

    def stacked(field: str) -> NDArray[Any]:
        matrices = np.array([getattr(fit.network, field) for fit in fits])
        return np.moveaxis(matrices.reshape(networks, -1, len(options), *matrices.shape[1:]), 2, 0)

    score = stacked("score")[-1]
    if method.startswith("pls-"):
        return projection_candidates(stacked("weight")[-1], score)
    if method == "tsni-integral":
        return tsni_candidates(score, options[-1]["restk"])
    return Candidates(options, stacked("called"), np.isfinite(score))
