"""Recognises what kind of quantity the values are, or asks."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.io.parsing.vocabulary import captioned_scale, named_scale

GENES_FOR_DEPTH = 200
"""With fewer genes than this, a change in sequencing depth cannot be told from a change in the genes."""

_LARGEST_LOG = 45
_PANEL = 30
"""So many levels would not all lie within one order of magnitude."""
_GENOME = 1000
_NODES_SAMPLED, _CELLS_SAMPLED = 2000, 200


class _Knockdown(NamedTuple):
    """A node's means where it is knocked down, beside its usual means at the same times."""

    down: Floats
    usual: Floats
    remaining: float


def recognise(data: TimeCourses, quantity: str, captions: Iterable[str], origin: str) -> tuple[str, str]:
    """The scale, and the reason for it. `quantity` is what the table calls its values; `captions` count for less."""
    genes, data = len(data.nodes), _sample(data)
    samples = np.vstack([course.values.reshape(-1, len(data.nodes)) for course in data.courses])
    values = samples[np.isfinite(samples)]
    low, middle, upper, high = np.quantile(values, [0, 0.5, 0.99, 1])
    negative, whole = np.mean(values < 0), bool((values == np.round(values)).all())
    knockdowns = _knockdowns(data)
    falling = bool(knockdowns) and all(abs(k.down).mean() < abs(k.usual).mean() for k in knockdowns)

    named = {named_scale(heading) for heading in ([quantity] if quantity else data.nodes[:100])}
    if len(named) == 1 and (scale := named.pop()):
        return "log" if scale == "fold-change" and negative else scale, "going by the headings"
    caption, scale = next(((own, scale) for own in captions if (scale := captioned_scale(own))), ("", ""))
    if scale == "ct" and high <= _LARGEST_LOG and not falling:
        raise InputError(
            f"{origin}: {caption.strip()!r} suggests Ct or ΔCt values, of which a higher one means less. Give "
            "--scale ct if they are, --scale log for −ΔCt, and otherwise --scale linear."
        )
    if scale == "log" and upper < _LARGEST_LOG and (genes >= _PANEL or not falling or low > 2):
        return scale, f"going by {caption.strip()!r}"
    if negative > 0.25 and not falling:
        return "log", "many values are negative"
    if knockdowns and upper < _LARGEST_LOG and (verdict := _scale_of_knockdowns(knockdowns)):
        return verdict
    if not negative and len(data.courses) > 1 and any((course.mean == 1).all() for course in data.courses):
        return "fold-change", "one experiment is 1 throughout"
    if not negative and whole and (high > 50 or (data.single_cells and low == 0)):
        return "counts", "all values are whole numbers"
    if not negative and genes >= GENES_FOR_DEPTH and high > 500 and (scale == "counts" or _differ_in_depth(samples)):
        return "counts", "they look like the estimated counts of libraries of different depths"
    if not whole and not _noise_grows(data):
        if genes >= _GENOME and 8 <= upper <= _LARGEST_LOG and high <= _LARGEST_LOG:
            return "log", "levels of so many genes would span more"
        if genes >= _PANEL and 2 <= middle < 14 and upper < _LARGEST_LOG and _are_alike(samples, bool(knockdowns)):
            return "log", "levels of so many nodes would span more"
    if data.single_cells and not whole and low == 0 and high < 15 and np.mean(values == 0) > 0.2:
        return "log", "they look like the logarithms of cells' counts"
    span = f"{origin}: all values lie between {low:.3g} and {high:.3g}"
    if low >= 5 and 14 <= middle <= 38 and high <= _LARGEST_LOG and not falling:
        raise InputError(
            f"{span}, as qPCR Ct values do, and a higher Ct means less. Give --scale ct if they are Ct values, and "
            "otherwise --scale linear or --scale log."
        )
    if high <= _LARGEST_LOG and not whole and _may_be_logarithms(data, knockdowns) and not _noise_grows(data):
        raise InputError(
            f"{span}, and they change as logarithms do, by little beside their size. Give --scale log if they are "
            "logarithms, and --scale linear if they are levels."
        )
    return "linear", "nothing suggests another"


def _sample(data: TimeCourses) -> TimeCourses:
    """Enough of a large study to judge by, chosen by name so that the order of its columns does not matter."""
    data = data.with_values([course.values[:_CELLS_SAMPLED] for course in data.courses])
    if len(data.nodes) <= _NODES_SAMPLED:
        return data
    perturbed = {node for course in data.courses for node in course.perturbed}
    return data.select(sorted({*sorted(data.nodes)[:: len(data.nodes) // _NODES_SAMPLED], *perturbed}))


def _knockdowns(data: TimeCourses) -> list[_Knockdown]:
    found = []
    plain = [course for course in data.courses if not course.perturbed]
    for course in data.courses[:200]:
        for node, remaining in course.perturbed.items():
            column, others = data.index(node), plain or [c for c in data.courses if node not in c.perturbed]
            seen = [(other, np.isfinite(other.mean[:, column])) for other in others[:20]]
            usual = [np.interp(course.times, c.times[ok], c.mean[ok, column]) for c, ok in seen if ok.any()]
            if usual and (measured := np.isfinite(course.mean[:, column])).any():
                found.append(_Knockdown(course.mean[measured, column], np.mean(usual, axis=0)[measured], remaining))
    return found


def _scale_of_knockdowns(knockdowns: list[_Knockdown]) -> tuple[str, str] | None:
    """A knockdown multiplies a level by what remains, and adds the logarithm of that to a logarithm."""
    down, usual = (np.array([means.mean() for means in side]) for side in list(zip(*knockdowns, strict=True))[:2])
    if (down < usual).all() and np.median(down / np.maximum(usual - down, 1e-12)) < -0.15:
        return "log", "knocked-down nodes are well below 0"
    left = np.array([knockdown.remaining for knockdown in knockdowns])
    if not (stated := (left > 0) & (left < 0.8) & (usual > 0)).any():
        return None
    down, usual, left = down[stated], usual[stated], left[stated]
    as_levels = np.median(abs((usual - down) / (usual * (1 - left)) - 1))
    as_logs = min(np.median(abs((down - usual) * np.log(base) / np.log(left) - 1)) for base in (2, np.e, 10))
    # Levels above a background may fall by that much too, but then their swings shrink with them.
    swings = np.sum([(np.ptp(knockdown.down), np.ptp(knockdown.usual)) for knockdown in knockdowns], axis=0)
    if as_logs < 0.2 and as_levels > max(0.3, 3 * as_logs) and swings[0] >= swings[1] * (1 + left.mean()) / 2:
        return "log", "knockdowns lower them by the logarithm of what remains"
    return None


def _may_be_logarithms(data: TimeCourses, knockdowns: list[_Knockdown]) -> bool:
    """Whether the nodes stay in a narrow band far from 0, or knockdowns shift them rather than scale them."""
    free = np.vstack([np.where(data.held(course), np.nan, course.mean) for course in data.courses])
    free = free[:, np.isfinite(free).any(axis=0)]
    if np.isfinite(free).sum() < 12:
        return False
    level, swing = np.nanmean(free, axis=0), np.nanmax(free, axis=0) - np.nanmin(free, axis=0)
    if not knockdowns:
        return bool(np.nanmin(free) >= 3 and np.median(level) >= 6 and np.median(swing / level) < 0.5)
    down, usual = (np.concatenate(side) for side in list(zip(*knockdowns, strict=True))[:2])
    if np.median(usual) < 2 or np.median(usual - down) < 0.3:
        return False
    shifted = np.var(down - usual) < 0.5 * np.var(down - usual * (down @ usual) / (usual @ usual))
    return bool(
        shifted or np.median(down) > 0.5 * np.median(usual) or np.nanquantile(free, 0.1) > 0.5 * np.median(level) > 2
    )


def _are_alike(samples: Floats, knocked_down: bool) -> bool:
    """Whether the nodes' means are close to each other, and each strays modestly, as far below its mean as above it."""
    table = pd.DataFrame(samples)
    low, high = table.mean().quantile([0.1, 0.9])
    floor = np.nanquantile(samples, 0.01)
    modest = (table.std() / table.mean()).median() < 0.4 and table.skew().median() < 0.5
    return bool(0 < high < 3 * low and modest and floor > (2 if knocked_down else 0))


def _noise_grows(data: TimeCourses) -> bool:
    """Whether replicates scatter more where values are higher, as levels do and logarithms do not."""
    means, spreads = [], []
    for course in data.courses:
        repeated = course.counts > 1
        means.append(course.mean[repeated])
        spreads.append(np.nansum((course.values - course.mean) ** 2, axis=0)[repeated] / (course.counts[repeated] - 1))
    ranks = [np.concatenate(side).argsort().argsort() for side in (means, spreads)]
    if data.single_cells or len(ranks[0]) < 10 or not np.concatenate(spreads).any():
        return False
    return bool(np.corrcoef(np.array(ranks, float))[0, 1] > max(0.2, 3 / np.sqrt(len(ranks[0]))))


def _differ_in_depth(samples: Floats) -> bool:
    """Whether genes of very different abundance all rise and fall together by half or more."""
    samples = samples[np.isfinite(samples).any(axis=1)]
    seen = (samples > 0).all(axis=0)
    if np.isnan(samples).any() or seen.sum() < GENES_FOR_DEPTH / 2:
        return False
    logs = np.log(samples[:, seen])
    depths = np.median(logs - logs.mean(axis=0), axis=1)
    return bool(np.ptp(depths) > np.log(1.5) and logs.mean(axis=0).std() > 0.7)
