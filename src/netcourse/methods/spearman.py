"""A baseline: Spearman's rank correlation, which knows nothing of time or direction."""

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control, t

from netcourse.core.arrays import Floats, Ints
from netcourse.core.courses import TimeCourses
from netcourse.core.network import Network

_FALSE_DISCOVERY_RATE = 0.05
_MOST_COUNTED = 12  # samples; on so few, Student's t gives p-values that are far too small


def infer(data: TimeCourses, rng: np.random.Generator) -> Network:
    """Score both directions of a pair by the size of its correlation over all samples. The weight is the correlation.

    Single cells are averaged at each time, and a sample that several courses share counts once. Calls are those of
    Benjamini and Hochberg at 5 %, as if samples were independent. Four samples or fewer never give a call.
    """
    size = len(data.nodes)
    rows = [course.mean if data.single_cells else course.values.reshape(-1, size) for course in data.courses]
    samples = pd.DataFrame(np.vstack(rows)).dropna(how="all").drop_duplicates()
    correlation = samples.corr("spearman").to_numpy(copy=True)
    np.fill_diagonal(correlation, np.nan)
    seen = samples.notna().to_numpy(float)
    shared = (seen.T @ seen).astype(int)
    tested = np.isfinite(correlation) & (shared > 2)
    p_values = _p_values(np.abs(correlation[tested]), shared[tested])
    called = np.zeros((size, size), bool)
    called[tested] = false_discovery_control(p_values) < _FALSE_DISCOVERY_RATE
    return Network.of(data.nodes, called=called, weight=correlation, score=np.abs(correlation))


def _p_values(strength: Floats, samples: Ints) -> Floats:
    """Two-sided. On few samples, it is the share of all their orders that correlate as strongly, taking no ties."""
    p_values: Floats = 2 * t.sf(strength * np.sqrt((samples - 2) / np.maximum(1 - strength**2, 1e-300)), samples - 2)
    for size in np.unique(samples[samples <= _MOST_COUNTED]).tolist():
        orders = _orders_by_distance(size).cumsum()
        distance = np.rint((1 - strength[samples == size]) * (len(orders) - 1) / 2).astype(int)
        p_values[samples == size] = np.minimum(2 * orders[distance] / orders[-1], 1)
    return p_values


def _orders_by_distance(size: int) -> Floats:
    """How many orders of `size` ranks have each sum of squared differences from the first order.

    >>> _orders_by_distance(3)
    array([1., 0., 2., 0., 0., 0., 2., 0., 1.])
    """
    most = (size**3 - size) // 3
    counts = np.zeros((2**size, most + 1))  # a row for each set of ranks that fills the first places
    counts[0, 0] = 1
    for used in range(2**size):
        for rank in range(size):
            if not used >> rank & 1:
                step = (rank - used.bit_count()) ** 2
                counts[used | 1 << rank, step:] += counts[used, : most + 1 - step]
    return np.asarray(counts[-1])
