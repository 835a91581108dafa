"""Stage 4: fit one method to every data set of a batch. No true network is among the inputs."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from netcourse.core.clock import cpu_seconds
from netcourse.core.plugins import METHODS
from netcourse.inference import infer
from pipeline.course_tables import Case, read_cases
from pipeline.grids import Key, matches
from pipeline.job import run
from pipeline.network_tables import Fit, write_networks
from pipeline.seeds import derive_seed
from pipeline.tables import write_blocks


def estimate(
    data: str,
    networks: str,
    diagnostics: str,
    seed: int,
    method: str,
    sweep: Sequence[tuple[Key, dict[str, Any]]],
    only: Mapping[str, Sequence[Any]],
    per_course: bool,
) -> None:
    METHODS.load(method)  # so that the first fit is not charged for imports
    cases: Iterable[Case] = (case for case in read_cases(data) if matches(case.key, only))
    fits, records = [], []
    for case in _single_courses(cases) if per_course else cases:
        for setting, options in sweep:
            key, began = case.key | setting, cpu_seconds()
            network = infer(case.data, method, derive_seed(seed, case.key), **options)
            record = {"seconds": cpu_seconds() - began, "diagnostics": json.dumps(network.diagnostics)}
            records.append((key, {name: np.array([value]) for name, value in record.items()}))
            fits.append(Fit(key, replace(network, dynamics=None, data=None)))
    write_networks(networks, fits)
    write_blocks(diagnostics, records)


def _single_courses(cases: Iterable[Case]) -> Iterator[Case]:
    for key, data in cases:
        for number, course in enumerate(data.courses):
            yield Case(key | {"course": number}, replace(data, courses=(course,)))


if __name__ == "__main__":
    run(estimate, globals())
