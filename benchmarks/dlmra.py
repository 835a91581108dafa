"""The speed of `dlmra` against SciPy, and its accuracy on the authors' data: `python -m benchmarks.dlmra [CASES]`."""

import sys
from collections.abc import Iterator

import numpy as np
from threadpoolctl import threadpool_limits

import netcourse
from benchmarks import scipy_baseline
from benchmarks.authors import authors_scores
from benchmarks.public_data import fetched
from benchmarks.tables import Measure, mean, report
from netcourse.core.clock import cpu_seconds
from netcourse.models import random_linear
from netcourse.models._noise import add_noise

THEIR_ACCURACY = {2: 0.956, 3: 0.855}


def against_scipy(cases: int) -> Iterator[Measure]:
    ours = theirs = 0.0
    as_low = []
    for seed in range(cases):
        rng = np.random.default_rng(seed)
        data = add_noise(random_linear.simulate(rng).data, rng, 0.1)
        if seed == 0:
            netcourse.infer(data, "dlmra", bootstrap=0)  # pays for the imports
        began = cpu_seconds()
        sse = netcourse.infer(data, "dlmra", bootstrap=0).diagnostics["sse"]
        between = cpu_seconds()
        as_low.append(sse <= 1.001 * scipy_baseline.fit(data, rng)[1])
        ours, theirs = ours + between - began, theirs + cpu_seconds() - between
    yield Measure("Times faster than SciPy: 3 nodes, 11 points, 10 starts", theirs / ours)
    yield Measure(f"Share of {cases} cases with an SSE as low, within 0.1 %", mean(as_low))


def on_saved_data() -> Iterator[Measure]:
    if not (folder := fetched("dlmra-authors")):
        return
    for nodes, theirs in THEIR_ACCURACY.items():
        exact, _ = authors_scores(folder, "dlmra", nodes, levels=[0], bootstrap=0)
        yield Measure(f"Sign accuracy, the authors' exact {nodes}-node data", exact)
        noisy, _ = authors_scores(folder, "dlmra", nodes, bootstrap=0)
        yield Measure(f"Sign accuracy, their noisy {nodes}-node data", noisy, f"their own {theirs}")


if __name__ == "__main__":
    with threadpool_limits(1):
        report([*against_scipy(int(sys.argv[1]) if sys.argv[1:] else 200), *on_saved_data()])
