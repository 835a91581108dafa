"""Predictions of measured experiments that a fit has not seen, beside guesses that take no model.

A *forecast* is a table with a row for each experiment, time and node, on a log scale. It has the mean of the
`measured` values, our `prediction`, a column for each naive guess, the number of `samples`, and how many of them lie
`inside` the 90 % band for a new measurement.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.network import Network
from netcourse.core.prediction.courses import finite_mean, node_spreads
from netcourse.core.prediction.validation import LeftOut, held_out, naive_guesses
from netcourse.core.resampling import subset
from netcourse.evaluation.measured import jackknifed

type Fit = Callable[[TimeCourses], Network]

PREDICTION = "prediction"
_ACTIVITY_LEFT = 0.1  # under an inhibitor that no experiment used, at a dose that is meant to work
_FLAT = ("first sample", "mean level")  # guesses that say nothing of a treatment
_NO_GUESSES = ["experiment", "time", "node", "measured", "samples", "inside"]


def without_drug(data: TimeCourses, drug: str) -> TimeCourses:
    """The experiments that were not given a drug."""
    return subset(data, [number for number, course in enumerate(data.courses) if drug not in course.treatments])


def unseen_drug(network: Network, data: TimeCourses, drug: str, read_as: Mapping[str, str] = {}) -> pd.DataFrame:
    """The forecast of a drug's experiments from its targets alone, by a network that was fitted `without_drug`.

    The guess is the mean course of the other experiments with the same stimulus.

    Args:
        read_as: Predict each of these stimuli as the other, to repeat a scorer's mistake.
    """
    data = data.select(network.names)
    seen, tables = without_drug(data, drug), []
    for course in (course for course in data.courses if drug in course.treatments):
        treat = {read_as.get(label, label): dose for label, dose in _doses(course).items() if label != drug}
        stimuli = {label for each in data.courses if drug in each.treatments for label in each.treatments}
        alike = [other for other in seen.courses if stimuli & other.treatments.keys() == treat.keys()]
        guess = [
            finite_mean(
                np.vstack([_logs(data, other.values[:, other.times == time]) for other in alike if time in other.times])
            )[0]
            for time in course.times
        ]
        block = dict.fromkeys(data.targets[drug], _ACTIVITY_LEFT)
        tables.append(_forecast(network, data, course, treat, block, {"mean course": np.array(guess)}))
    return pd.concat(tables, ignore_index=True)


def unseen_pairs(fit: Fit, data: TimeCourses) -> pd.DataFrame:
    """The forecast of one treatment in each context, from one fit that lacks them all. Contexts take them in turn."""
    data, withheld = data.canonical(), []
    for turn, context in enumerate(data.contexts):
        if treated := [course for course in data.courses if course.context == context and course.treatments]:
            withheld.append(treated[turn % len(treated)])
    seen = _without(data, withheld)
    network, tables = fit(seen), []
    for course in withheld:
        guesses = {name: _logs(data, guess) for name, guess in naive_guesses(seen, course) if name not in _FLAT}
        tables.append(_forecast(network, data, course, _doses(course), {}, guesses))
    return pd.concat(tables, ignore_index=True)


def errors(forecast: pd.DataFrame, by_node: bool = False) -> pd.Series[float]:
    """The RMSE of the prediction and of each guess: over all rows, or `by_node` and then averaged, as in HPN-DREAM."""
    squares = forecast.drop(columns=_NO_GUESSES).sub(forecast["measured"], axis=0).fillna(np.inf) ** 2
    return (squares.groupby(forecast["node"]).mean() ** 0.5).mean() if by_node else squares.mean() ** 0.5


def relative_error(forecast: pd.DataFrame, by_node: bool = False) -> tuple[float, float]:
    """The prediction's RMSE over that of the best guess, and its standard error over experiments."""

    def ratio(experiments: list[str]) -> float:
        found = errors(forecast[forecast["experiment"].isin(experiments)], by_node)
        return float(found.pop(PREDICTION) / found.min())

    return jackknifed(ratio, forecast["experiment"].unique().tolist())


def coverage(forecast: pd.DataFrame) -> float:
    """The share of measurements inside the band. First samples are left out, since experiments may share them."""
    later = forecast[forecast["time"] > forecast["time"].min()]
    return float(later["inside"].sum() / later["samples"].sum())


def left_out(fit: Fit, data: TimeCourses, rng: np.random.Generator, folds: int = 1) -> Iterator[LeftOut]:
    """Withhold a fifth of the experiments, and predict each from its first sample; then the next fifth, and so on.

    An experiment is not withheld if the others would lack its context or one of its treatments.
    """
    data = data.canonical()
    order, spreads = rng.permutation(len(data.courses)), node_spreads(data)
    for fold in np.array_split(order, min(5, len(order)))[:folds]:
        withheld: list[Course] = []
        for course in (data.courses[number] for number in fold):
            rest = _without(data, [*withheld, course])
            if (rest.contexts, rest.treatments) == (data.contexts, data.treatments):
                withheld.append(course)
        if withheld:
            network = fit(_without(data, withheld))
            yield from (held_out(network, course, spreads) for course in withheld)


def _without(data: TimeCourses, withheld: Sequence[Course]) -> TimeCourses:
    return replace(data, courses=tuple(course for course in data.courses if course not in withheld))


def _doses(course: Course) -> dict[str, float]:
    return {label: float(doses.max()) for label, doses in course.treatments.items()}


def _logs(data: TimeCourses, values: Floats) -> Floats:
    return data.converted(values, "log")


def _forecast(
    network: Network,
    data: TimeCourses,
    course: Course,
    treat: Mapping[str, float],
    block: Mapping[str, float],
    guesses: Mapping[str, Floats],
) -> pd.DataFrame:
    prediction = network.predict(treat=treat, block=block, context=course.context, times=course.times.tolist())
    table = prediction.table[["time", "node"]].assign(experiment=course.name)
    value, lower, upper = (
        prediction.table[column].to_numpy().reshape(len(data.nodes), -1).T
        for column in ("value", "sample_lower", "sample_upper")
    )
    columns = {
        "measured": finite_mean(_logs(data, course.values)),
        "samples": course.counts,
        "inside": ((lower <= course.values) & (course.values <= upper)).sum(axis=0),
        PREDICTION: _logs(data, value),
        **guesses,
    }
    return table.assign(**{name: column.T.ravel() for name, column in columns.items()}).query("samples > 0")
