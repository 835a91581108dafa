"""Ties drugs to the nodes whose activity they block."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError, unknown


def with_targets(data: TimeCourses, stated: Mapping[str, str | Collection[str]]) -> TimeCourses:
    """The data with these targets, in its own spelling."""
    labels, nodes = ({name.casefold(): name for name in names} for names in (data.treatments, data.nodes))
    targets = {}
    for drug, blocked in stated.items():
        if drug.casefold() not in labels:
            raise InputError(f"--targets names a drug that no sample got. {unknown('drug', drug, data.treatments)}")
        names = [blocked] if isinstance(blocked, str) else list(blocked)
        for name in (name for name in names if name.casefold() not in nodes):
            raise InputError(
                f"{drug} cannot block {name!r}, which is not a measured node. Leave the drug out of --targets, and "
                f"its effects are learnt. {unknown('node', name, data.nodes)}"
            )
        if names:
            targets[labels[drug.casefold()]] = tuple(n if n in data.nodes else nodes[n.casefold()] for n in names)
    return replace(data, targets=targets)
