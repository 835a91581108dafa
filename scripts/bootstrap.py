"""Stage 3: noisy copies of each data set, centred on the truth (paper A's Fig. 6) or on what was observed."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np

from netcourse.models._noise import Law, add_noise
from pipeline.course_tables import Case, read_cases, write_cases
from pipeline.job import run
from pipeline.seeds import derive_seed


def bootstrap(
    exact: str,
    noisy: str,
    resampled: str,
    identity: Sequence[Any],
    law: Law,
    copies: int,
    centre: Literal["truth", "observed"],
) -> None:
    def drawn() -> Iterator[Case]:
        truths = {tuple(key.values()): data for key, data in read_cases(exact)}
        for observed_key, observed in read_cases(noisy):
            *simulated, level = observed_key.values()
            data = truths[tuple(simulated)] if centre == "truth" else observed
            repeats = len(observed.courses[0].values) // len(data.courses[0].values)
            for copy in range(copies if level else 1):
                key = observed_key | {"copy": copy}
                rng = np.random.default_rng(derive_seed(*identity, key))
                yield Case(key, add_noise(data, rng, level, law, repeats))

    write_cases(resampled, drawn())


if __name__ == "__main__":
    run(bootstrap, globals())
