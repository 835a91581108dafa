"""Fits that are told of edges which are all true, or all absent. Only here does a truth inform a method."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from netcourse.core.network import Network
from netcourse.evaluation.scores import candidates, score_network
from netcourse.inference import infer
from pipeline.results import Output, Results
from pipeline.seeds import derive_seed


def build(results: Results, method: str, key: Mapping[str, Any], shares: Sequence[float]) -> Output:
    """Refit the data sets of `strength` that have this key, stating `shares` of the true number of edges."""
    rows = []
    truths = {fit.key["replicate"]: fit.network for fit in results.truths("strength", **key)}
    for case in results.cases("strength", **key):
        truth, seed = truths[case.key["replicate"]], derive_seed("priors", case.key)
        unaided = score_network(infer(case.data, method, seed), truth)
        for knowledge, stated in product(("right", "wrong"), ("likely", "required")):
            for share in (0, *shares):
                hints: dict[str, Any] = {stated: _hints(truth, knowledge == "right", share, seed)}
                scores = score_network(infer(case.data, method, seed, **hints), truth) if hints[stated] else unaided
                rows.append(case.key | {"knowledge": knowledge, "stated": stated, "share": share} | scores)
    return Output(pd.DataFrame(rows))


def _hints(truth: Network, right: bool, share: float, seed: int) -> list[tuple[str, str]]:
    """A larger share adds to the edges of a smaller one."""
    pairs = candidates(len(truth.names))
    pool = np.random.default_rng(seed).permutation(np.argwhere(pairs & (truth.called == right)))
    count = round(share * np.sum(pairs & truth.called))
    return [(truth.names[source], truth.names[target]) for target, source in pool[:count]]
