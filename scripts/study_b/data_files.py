"""S1-S3 Files: the simulated data sets, and the networks behind them, as plain tables."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from netcourse.io.writing import courses_table
from pipeline.results import Output, Results


def courses(results: Results, networks: int) -> Output:
    """The first `networks`, in the layout that `netcourse.read` takes, after the columns that name each data set."""
    (experiment,) = results.experiments
    cases = [case for case in results.cases(experiment) if case.key["replicate"] < networks]
    names = ["network" if name == "replicate" else name for name in cases[0].key]
    tables = {tuple(case.key.values()): courses_table(case.data) for case in cases}
    return Output(pd.concat(tables, names=names).reset_index(names))


def true_edges(results: Results, networks: Mapping[str, int]) -> Output:
    """A row for each edge of each experiment's first `networks`, with 1 for activation and -1 for inhibition."""
    rows = {
        (experiment, key["replicate"], len(truth.names), truth.names[source], truth.names[target]): truth.weight[
            target, source
        ]
        for experiment in results.experiments
        for key, truth in results.truths(experiment)
        if key["replicate"] < networks[experiment]
        for target, source in np.argwhere(truth.called)
    }
    return Output(
        pd.Series(rows).rename_axis(["data", "network", "nodes", "source", "target"]).reset_index(name="sign")
    )
