"""Stage 2: measure each exact data set at every noise level."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from netcourse.models._noise import Law, add_noise
from pipeline.course_tables import Case, read_cases, write_cases
from pipeline.job import run
from pipeline.seeds import derive_seed


def measure(exact: str, noisy: str, identity: Sequence[Any], levels: Sequence[float], law: Law, repeats: int) -> None:
    def measured() -> Iterator[Case]:
        for exact_key, data in read_cases(exact):
            for level in map(float, levels):
                key = exact_key | {"noise": level}
                rng = np.random.default_rng(derive_seed(*identity, key))
                yield Case(key, add_noise(data, rng, level, law, repeats))

    write_cases(noisy, measured())


if __name__ == "__main__":
    run(measure, globals())
