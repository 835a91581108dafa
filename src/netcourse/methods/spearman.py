"""A baseline: Spearman's rank correlation, which knows nothing of time or direction."""

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control, t

from netcourse.core.courses import TimeCourses
from netcourse.core.network import Network

_FALSE_DISCOVERY_RATE = 0.05


def infer(data: TimeCourses, rng: np.random.Generator) -> Network:
    """Score both directions of a pair by the size of its correlation over all samples. The weight is the correlation.

    Single cells are averaged at each time, and a sample that several courses share counts once. Calls are those of
    Benjamini and Hochberg at 5 %, as if samples were independent.
    """
    size = len(data.nodes)
    rows = [course.mean if data.single_cells else course.values.reshape(-1, size) for course in data.courses]
    samples = pd.DataFrame(np.vstack(rows)).dropna(how="all").drop_duplicates()
    correlation = samples.corr("spearman").to_numpy(copy=True)
    np.fill_diagonal(correlation, np.nan)
    seen = samples.notna().to_numpy(float)
    freedom = seen.T @ seen - 2
    tested = np.isfinite(correlation) & (freedom > 0)
    strength, freedom = np.abs(correlation[tested]), freedom[tested]
    p_values = 2 * t.sf(strength * np.sqrt(freedom / np.maximum(1 - strength**2, 1e-300)), freedom)
    called = np.zeros((size, size), bool)
    called[tested] = false_discovery_control(p_values) < _FALSE_DISCOVERY_RATE
    return Network.of(data.nodes, called=called, weight=correlation, score=np.abs(correlation))
