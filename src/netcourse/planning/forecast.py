"""What accuracy a planned study can expect, before there is any pilot: fit simulated networks under its design."""

from dataclasses import replace

import numpy as np
import pandas as pd

from netcourse.core.errors import InputError
from netcourse.core.parallel import thread_map
from netcourse.evaluation.scores import score_network
from netcourse.inference import infer
from netcourse.models import sparse_linear
from netcourse.models._noise import add_noise

MOST_NODES, MOST_VALUES = 50, 100_000

MEASURES = {
    "signed_recall": "share of true edges called with the right sign",
    "ppv": "share of called edges that are true",
    "aupr": "area under the precision-recall curve",
    "aupr_chance": "the same area by chance",
}
_FITTED_NODES = 80  # summed over the networks, by default


def forecast(
    nodes: int,
    *,
    courses: int | None = None,
    points: int = 7,
    noise: float = 0.1,
    replicates: int = 1,
    remaining: float = 0.2,
    networks: int | None = None,
    method: str = "dlmra-ml",
    seed: int = 0,
) -> pd.DataFrame:
    """A row for each of `MEASURES`: its `mean` over networks, and the `low` and `high` that hold 80 % of them.

    The networks are those of `sparse-linear`, sampled evenly until they have about settled. They are linear and have
    no hidden node, as `dlmra-ml` assumes, so a real study is likely to do worse.

    Args:
        courses: The vehicle, and then the nodes inhibited in turn. By default each node once.
        noise: The standard deviation of a measurement, as a share of its level.
        remaining: The fraction left of an inhibited node.
    """
    courses = nodes + 1 if courses is None else courses
    networks = max(_FITTED_NODES // max(nodes, 1), 3) if networks is None else networks
    _check(nodes, noise, {"course": courses, "replicate": replicates, "network": networks})
    if (values := nodes * courses * points * replicates) > MOST_VALUES:
        raise InputError(f"A forecast takes at most {MOST_VALUES:,} measured values, not {values:,}. Plan fewer.")

    def scores(rng: np.random.Generator) -> dict[str, float]:
        regulators = min(2, (nodes - 1) / 2)
        exact, truth = sparse_linear.simulate(
            rng, nodes=nodes, regulators=regulators, points=points, remaining=remaining
        )
        done = (replace(exact.courses[number % (nodes + 1)], name=str(number)) for number in range(courses))
        data = add_noise(replace(exact, courses=tuple(done)), rng, noise, repeats=replicates)
        scored = score_network(infer(data, method, seed), truth)
        return scored | ({} if scored["predicted"] else {"ppv": np.nan})

    if seed < 0:
        raise InputError(f"The seed must be 0 or more, not {seed}.")
    table = pd.DataFrame(thread_map(scores, np.random.default_rng(seed).spawn(networks), "Fitting simulated studies"))
    summary = {"mean": table.mean(), "low": table.quantile(0.1), "high": table.quantile(0.9), "networks": table.count()}
    return pd.DataFrame(summary).loc[list(MEASURES)].rename(MEASURES).rename_axis("measure").reset_index()


def _check(nodes: int, noise: float, counts: dict[str, int]) -> None:
    if not 2 <= nodes <= MOST_NODES:
        raise InputError(f"A forecast takes 2 to {MOST_NODES} nodes, not {nodes}.")
    if not 0 <= noise <= 1:
        raise InputError(f"The noise is a share of the level from 0 to 1, as 0.1 for 10 %, not {noise:g}.")
    for name, count in counts.items():
        if count < 1:
            raise InputError(f"A forecast needs 1 {name} or more, not {count}.")
