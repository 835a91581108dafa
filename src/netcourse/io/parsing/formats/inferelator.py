"""The Inferelator's meta data, in which `prevCol` chains the samples and `del.t` is the time since the one before."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from netcourse.io.parsing.numbers import is_missing, number_text
from netcourse.io.parsing.table import Table


def recast(table: Table) -> Table | None:
    """A sample sheet with a course for each chain. Samples outside any chain are steady states."""
    if len(table.headings) > 100:
        return None
    before, step = table.find("prevCol"), table.find("del.t", "delt")
    if before is None or step is None:
        return None
    key = table.find("condName") or 0
    names, previous, steps = table.labels(key), table.labels(before), table.numbers(step)
    rows, following = {name: row for row, name in enumerate(names)}, defaultdict(list)
    for row, name in enumerate(previous):
        if not is_missing(name):
            if name not in rows or not steps[row] > 0:
                raise table.error(row, before, f"{name!r} must be a listed sample, and del.t the time since it")
            following[rows[name]].append(row)
    times, courses = np.full(len(names), np.inf), np.full(len(names), "", object)
    pending = [row for row in following if is_missing(previous[row])]
    times[pending], courses[pending] = 0, names[pending]
    while pending:
        row = pending.pop()
        for later in following.get(row, ()):
            # Where a chain forks, its start is the control that the branches share.
            forks = len(following[row]) > 1 and times[row] == 0 and any(own in following for own in following[row])
            courses[later] = f"{courses[row]} {names[later]}" if forks else courses[row]
            times[later] = times[row] + steps[later]
            pending.append(later)
    for row in (row for row in following if np.isinf(times[row])):
        raise table.error(row, before, "this chain of samples runs in a circle. Give its first sample NA")
    sheet = replace(table.only([key]), known={0: "sample"}).adding("experiment", courses, "experiment")
    return sheet.adding("time", [number_text(round(time, 9)) for time in times.tolist()], "time")
