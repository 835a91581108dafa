"""A pilot on each network, then each way of spending each budget of further samples."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from netcourse.core.plugins import MODELS
from netcourse.planning.trials import STRATEGIES, Trial
from pipeline.results import Output, Results
from pipeline.seeds import derive_seed


def build(
    results: Results,
    model: str,
    pilot: Mapping[str, Any],
    noise: float,
    networks: int,
    budgets: Sequence[int],
    seed: int,
) -> Output:
    rows = []
    for replicate in range(networks):
        own_seed = derive_seed(seed, "design", replicate)
        trial = Trial(MODELS.load(model)(np.random.default_rng(own_seed), **pilot), noise, own_seed)
        rows += [(replicate, name, size, trial.error_after(name, size)) for name in STRATEGIES for size in budgets]
    return Output(pd.DataFrame(rows, columns=["replicate", "strategy", "samples", "rmse"]))
