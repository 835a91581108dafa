"""Times as people type them, and their conversion to one unit."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.errors import InputError
from netcourse.io.parsing.labels import Labels, by_row
from netcourse.io.parsing.numbers import parse_number

_SECONDS = {"ms": 0.001, "s": 1, "min": 60, "h": 3600, "d": 86400, "weeks": 604800, "months": 2629800}
_SPELLINGS = {
    "ms": "ms msec milliseconds",
    "s": "s sec secs second seconds",
    "min": "m min mins minute minutes minuten ' \u2032 \u2019",
    "h": "h hr hrs hour hours hpi hpf std stunden",
    "d": "d day days dpi dpf tage",
    "weeks": "w wk wks week weeks",
    "months": "month months",
}
UNITS = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}

_UNIT = "|".join(sorted(UNITS, key=len, reverse=True))
_NUMBER = r"\d*[.,]?\d+"
_PREFIX = r"(?:timepoint|time|tp|zt|ct|t)[ _=]*"
_AMOUNT = re.compile(rf"(?:{_PREFIX})?(?P<number>[+−-]?[\d.,]*\d(?:e[+-]?\d+)?)[\s_]*(?P<unit>{_UNIT})?\.?")
_NAMED = re.compile(rf"(?P<unit>d|day|week|month|hour)[\s_]*(?P<number>-?{_NUMBER})")
_STEADY = re.compile(r"\+?inf(inity)?|∞|steady[ _-]?state|ss")
_START = re.compile(r"baseline|basal|pre(-?(treatment|dose))?|before|untreated|unstim(ulated)?|control|ctrl")
_STAGE = re.compile(r"(?P<unit>e|w|wk) ?(?P<number>\d+(\.\d+)?)")
_DAYS = re.compile(r"(\d+)(?:\.| days?,? )(\d\d?:\d\d:\d\d)")
_CLOCK = re.compile(r"(\d+)\s*[:h]\s*([0-5]?\d)\s*(?:min|m|:([0-5]\d(?:\.\d+)?))?")
IN_NAME = re.compile(
    rf"(?<![^\W_])(?:(?:{_PREFIX})?{_NUMBER}[ _.]?(?:{_UNIT})|(?:{_PREFIX}|(?:day|week)[ _.]?|d){_NUMBER})(?![^\W_])",
    re.IGNORECASE,
)
"""Finds the time in a sample's name, such as WT_30min_rep2."""


class Time(NamedTuple):
    """The unit "m" stays as it was typed, since only the other times can tell minutes from months."""

    value: float
    unit: str


def parse_time(cell: str, unit: str = "", decimal: str = ".") -> Time | None:
    """The time in a cell, in `unit` unless it names its own; None if it holds none.

    >>> parse_time("2h"), parse_time("Day 3"), parse_time("1:30"), parse_time("ERK")
    (Time(value=2.0, unit='h'), Time(value=3.0, unit='d'), Time(value=90.0, unit='min'), None)
    """
    text = cell.casefold()
    if (days := _DAYS.fullmatch(text)) and (rest := parse_time(days[2])):
        return Time(1440 * int(days[1]) + rest.value, "min")
    if clock := _CLOCK.fullmatch(text):
        sixtieths = 60 * int(clock[1]) + int(clock[2]) + float(clock[3] or 0) / 60
        return Time(sixtieths, "s" if unit == "min" and ":" in text and not clock[3] else "min")
    match = _AMOUNT.fullmatch(text) or _NAMED.fullmatch(text)
    if not match and "_" in text:  # Python would read the sample 30_1 as 301.
        return None
    try:
        value = parse_number(match["number"] if match else cell, decimal)
    except ValueError:
        return None
    if match and match["unit"]:
        unit = "m" if match["unit"] == "m" else UNITS[match["unit"]]
    elif text.startswith(("zt", "ct")):
        unit = "h"
    return Time(value, unit) if np.isfinite(value) else None


def time_in_words(cell: str) -> Time | None:
    """What is a time only in a column of times. A baseline is at 0, and a steady state at an infinite time.

    >>> time_in_words("Untreated"), time_in_words("E10.5")
    (Time(value=0.0, unit=''), Time(value=10.5, unit='d'))
    """
    if _START.fullmatch(cell.casefold()):
        return Time(0.0, "")
    if stage := _STAGE.fullmatch(cell.casefold()):
        return Time(float(stage["number"]), UNITS.get(stage["unit"], "d"))
    return Time(np.inf, "") if _STEADY.fullmatch(cell.casefold()) else None


def after_midnight(cells: Sequence[str]) -> int | None:
    """If these are times of day that run through midnight, the position of the first one after it.

    >>> after_midnight(["14:00", "20:00", "02:00"]), after_midnight(["1:00", "2:00", "0:00"])
    (2, None)
    """
    clocks = [re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(:\d\d)?", cell) for cell in cells]
    if len(cells) < 3 or not all(clocks):
        return None
    minutes = np.array([60 * int(clock[1]) + int(clock[2]) for clock in clocks if clock])
    steps = np.diff(minutes)
    if (steps < 0).sum() != 1 or minutes[-1] >= minutes[0] or steps.min() + 1440 > 2 * steps.max():
        return None
    return int(steps.argmin()) + 1


def in_one_unit(times: Labels, place: Callable[[int], str], preferred: str) -> tuple[Floats, str]:
    """An array of `Time` as numbers in the preferred unit, or else in the smallest that they use."""
    units = {time.unit for time in set(times) if time.unit and time.value}
    may_be_months = bool(units & {"d", "weeks", "months"}) and not units & {"s", "min", "h"}
    unit = preferred or min((UNITS[own] for own in units), key=_SECONDS.__getitem__, default="")

    def convert(row: int) -> float:
        value, own = times[row]
        if own == "m" and value and (may_be_months or preferred == "months"):
            raise InputError(f"{place(row)}: the m of {value:g}m may be minutes or months. Write min or months.")
        own = UNITS.get(own, own)
        if units and value and not own:
            raise InputError(
                f"{place(row)}: the time {value:g} has no unit, while others have. Give each time its unit, or "
                "name one in the heading, as in 'time (min)'."
            )
        return float(value if own == unit or not value else f"{value * _SECONDS[own] / _SECONDS[unit]:.12g}")

    return by_row(convert, times).astype(float), unit
