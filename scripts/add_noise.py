"""Stage 2: measure each exact data set at every noise level, and under each set of artefacts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from netcourse.models._artefacts import inject
from netcourse.models._noise import Law, add_noise
from pipeline.course_tables import Case, read_cases, write_cases
from pipeline.job import run
from pipeline.seeds import derive_seed


def measure(
    exact: str,
    noisy: str,
    identity: Sequence[Any],
    levels: Sequence[float],
    law: Law,
    repeats: int,
    artefacts: Mapping[str, Mapping[str, Mapping[str, Any]]],
) -> None:
    def measured() -> Iterator[Case]:
        for exact_key, data in read_cases(exact):
            for level in map(float, levels):
                key = exact_key | {"noise": level}
                rng = np.random.default_rng(derive_seed(*identity, key))
                plain = add_noise(data, rng, level, law, repeats)
                if not artefacts:
                    yield Case(key, plain)
                for label, chosen in artefacts.items():  # all on the same noise, so that they can be compared in pairs
                    rng = np.random.default_rng(derive_seed(*identity, key, "artefacts"))
                    yield Case(key | {"artefact": label}, inject(plain, rng, chosen))

    write_cases(noisy, measured())


if __name__ == "__main__":
    run(measure, globals())
