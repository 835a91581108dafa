"""Predict the response to knockdowns, blocks and treatments."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netcourse.core.arrays import Floats
from netcourse.core.design import Intervention, Protocol
from netcourse.core.errors import InputError
from netcourse.core.integration.simulate import prepared
from netcourse.core.integration.start import is_early
from netcourse.core.prediction.cautions import extrapolations, instability, untried_drugs, untried_inhibitions
from netcourse.core.prediction.courses import time_span
from netcourse.core.prediction.model import FittedModel, Response
from netcourse.core.prediction.question import check_timing, checked_times, described

_POINTS = 51
_MOSTLY_KEPT = 0.8


@dataclass(frozen=True, eq=False)
class Prediction:
    """What a fit expects.

    Attributes:
        table: A row a node and time. `value` is the predicted level, with its band from `lower` to `upper`. `vehicle`
            is the level if nothing is done, and `change` the difference, with a band of its own. A new measurement
            should fall between `sample_lower` and `sample_upper`.
        question: What was simulated, in words.
        warnings: Reasons to doubt it, a sentence each.
        level: The probability that each band holds, at each time.
    """

    table: pd.DataFrame
    question: str
    warnings: tuple[str, ...]
    level: float


def predict(
    model: FittedModel,
    protocol: Protocol,
    times: Sequence[float] | None,
    until: float | None,
    pretreated: bool | None,
    level: float,
) -> Prediction:
    """`Network.predict`, once its question is a protocol."""
    data = model.data
    if not 0 < level < 1:
        raise InputError(f"The level of a band is between 0 and 1, such as 0.9, not {level}.")
    reported, first = checked_times(data, times, until, np.linspace(0, 1, _POINTS)), time_span(data)[0]
    check_timing(protocol, first, reported[-1])
    question = described(protocol, data)
    inhibitions = [*protocol.knockdowns, *protocol.blocks, *(e for e in protocol.inputs if e.name in data.targets)]
    if pretreated is None:
        pretreated = any(each.start == -math.inf and each.end == math.inf for each in inhibitions) and model.pretreated
    elif not pretreated:
        protocol = _begun_at(first, protocol)
    if pretreated := pretreated and any(each.start <= first and not is_early(each, first) for each in inhibitions):
        question += "; inhibited long before the first time"

    levels = model.simulate(protocol, reported, pretreated)
    response = model.respond(protocol, reported, levels, pretreated, level)
    warnings = tuple(_warnings(model, protocol, reported, levels, response))
    return Prediction(_table(data.nodes, reported, response), question, warnings, level)


def _begun_at(first: float, protocol: Protocol) -> Protocol:
    """With a stated start, a prediction does not borrow the first samples of pretreated experiments."""

    def begun(interventions: Sequence[Intervention]) -> tuple[Intervention, ...]:
        return tuple(e if is_early(e, first) else e._replace(start=max(e.start, first)) for e in interventions)

    return Protocol(protocol.context, begun(protocol.knockdowns), begun(protocol.blocks), begun(protocol.inputs))


def _warnings(
    model: FittedModel, protocol: Protocol, times: Floats, levels: Floats, response: Response
) -> Iterator[str]:
    data, first = model.data, time_span(model.data)[0]
    dynamics, plan = prepared(model.dynamics, model.fitted, protocol, times)
    leans = model.leans_for(protocol)
    ever_held = np.isin(data.nodes, [each.name for each in protocol.knockdowns])
    yield from instability(dynamics, data.converted(levels[:, -1], model.scale), plan.held[-1], times[-1] - first)
    yield from untried_inhibitions(data, {each.name: each.amount for each in protocol.knockdowns})
    yield from untried_drugs(data, protocol)
    yield from extrapolations(data, times, response.levels.value if leans else levels[0], ever_held)
    if (
        model.leans
        and (kept := model.anchor(False, protocol.context is not None).correction.shrinkage.mean()) < _MOSTLY_KEPT
    ):
        yield (
            f"The model alone misses the measured courses, so this prediction starts from the experiments most like it"
            f" and keeps {100 * kept:.0f} % of the model's own response. It may understate an effect that none tried."
        )
    if len(levels) < 3 and not leans:
        yield "This fit has no draws, so there are no bands. Infer the network with auto, dlmra-ml or bayes for them."
    if (protocol.knockdowns or protocol.blocks) and data.scale == "log":
        yield "The values are taken to be logarithms to base 2, so that leaving half of a node lowers it by 1."


def _table(nodes: Sequence[str], times: Floats, response: Response) -> pd.DataFrame:
    names = (
        "value",
        "lower",
        "upper",
        "vehicle",
        "change",
        "change_lower",
        "change_upper",
        "sample_lower",
        "sample_upper",
    )
    columns = *response.levels, response.vehicle, *response.change, *response.sample[1:]
    keys = {"node": np.repeat(np.array(nodes, object), len(times)), "time": np.tile(times, len(nodes))}
    return pd.DataFrame(keys | {name: column.T.ravel() for name, column in zip(names, columns, strict=True)})
