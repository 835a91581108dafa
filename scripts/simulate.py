"""Stage 1: exact time courses and true networks for one batch."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from netcourse.core.plugins import MODELS
from netcourse.core.simulation import Simulation
from netcourse.models._transforms import TRANSFORMS
from pipeline.course_tables import Case, write_cases
from pipeline.grids import TESTS, Key
from pipeline.job import run
from pipeline.network_tables import Fit, write_networks
from pipeline.seeds import derive_seed


def simulation(model: str, identity: Sequence[Any], replicate: int, options: dict[str, Any]) -> Simulation:
    """One replicate. Its seed leaves out the options, so every point of a grid samples the same network.

    So does the seed of a transform, which is why two halves share no experiment.
    """
    options = dict(options)
    transforms = options.pop(TESTS, {})
    drawn: Simulation = MODELS.load(model)(np.random.default_rng(derive_seed(*identity, replicate)), **options)
    for name, own in transforms.items():
        drawn = TRANSFORMS[name](drawn, np.random.default_rng(derive_seed(*identity, replicate, name)), **own)
    return drawn


def simulate(
    exact: str,
    truth: str,
    model: str,
    identity: Sequence[Any],
    units: Sequence[tuple[Key, dict[str, Any]]],
    **public_data: str,
) -> None:
    drawn = [(key, simulation(model, identity, key["replicate"], options | public_data)) for key, options in units]
    write_cases(exact, (Case(key, one.data) for key, one in drawn))
    write_networks(truth, (Fit(key, one.truth) for key, one in drawn))


if __name__ == "__main__":
    run(simulate, globals())
