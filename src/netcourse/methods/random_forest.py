"""A baseline: scikit-learn's random forest, predicting each node's next level from the present ones."""

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.core.parallel import thread_map
from netcourse.methods._autoregression import FEWEST_STEPS, Steps


def infer(data: TimeCourses, rng: np.random.Generator, *, trees: int = 100) -> Network:
    """Score an edge by the share of its target's variance that splits on its source remove. Edges have no sign.

    A forest has no test, so the edges that are called are those a standard deviation above the mean score.

    Args:
        trees: In each target's forest.
    """
    if not isinstance(trees, int) or trees < 1:
        raise InputError(f"trees must be a whole number of 1 or more, not {trees!r}.")
    steps, size = Steps.of(data, "random-forest"), len(data.nodes)
    predictors = np.column_stack([steps.present, steps.lengths.round(6)])
    seeds = rng.integers(2**32, size=size)

    def importances(target: int) -> Floats:
        rows = steps.usable[:, target]
        if rows.sum() < FEWEST_STEPS:
            return np.zeros(size)
        forest = RandomForestRegressor(trees, max_features="sqrt", random_state=seeds[target])
        return np.array(forest.fit(predictors[rows], steps.following[rows, target]).feature_importances_[:size])

    score = np.array(thread_map(importances, range(size), "Fitting targets"))
    between = score[~np.eye(size, dtype=bool)]
    return Network.of(data.nodes, called=score > (between.mean() + between.std() if size > 1 else 0), score=score)
