"""What the figures of paper B share."""

from collections.abc import Callable, Sequence
from string import ascii_uppercase
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from netcourse.plots.style import BLACK, BLUE, GREEN, MARKERS, ORANGE, PAGE_WIDTH, PURPLE, VERMILION, letter
from study_b.claims import median_error
from study_b.summaries import LABELS

COLOUR = dict(zip(LABELS, (ORANGE, BLUE, GREEN, VERMILION, PURPLE), strict=True))
MARKER = dict(zip(LABELS, MARKERS, strict=False))
ALL_PAIRS: dict[str, Any] = {"color": BLACK, "linestyle": (0, (4, 2)), "linewidth": 0.9, "label": "F of all pairs"}


def facets(table: pd.DataFrame, **layout: Any) -> sns.FacetGrid:
    """A panel for each `row` and `col` of the table, for `finish` to lay out."""
    return _Facets(table, **layout)


class _Facets(sns.FacetGrid):  # type: ignore[misc]
    def tight_layout(self) -> None:
        """seaborn would lay the grid out after every layer, which takes longer than drawing it."""


def map_medians(grid: sns.FacetGrid, x: str, y: str, series: str, styles: dict[Any, tuple[str, str]]) -> None:
    """Draw the medians of each series with their standard errors. `styles` gives each one's colour and marker."""
    grid.map_dataframe(
        sns.lineplot,
        x=x,
        y=y,
        hue=series,
        style=series,
        palette={name: colour for name, (colour, _) in styles.items()},
        markers={name: marker for name, (_, marker) in styles.items()},
        dashes=False,
        estimator="median",
        errorbar=lambda values: values.median() + median_error(values) * pd.Series([-1, 1]),
        err_style="bars",
        err_kws={"elinewidth": 0.6, "capsize": 0},
        markeredgewidth=0,
        markersize=4,
    )


def map_all_pairs(grid: sns.FacetGrid, x: str) -> None:
    """Draw the median F of calling every pair."""
    grid.map_dataframe(sns.lineplot, x=x, y="f_all_pairs", estimator="median", errorbar=None, zorder=1, **ALL_PAIRS)


def dodged(table: pd.DataFrame, x: str, series: str, step: float) -> pd.DataFrame:
    """Add a column `position`, which sets the series `step` apart about `x`, so that their error bars stay clear."""
    place, names = pd.factorize(table[series])
    return table.assign(position=table[x] + step * (place - (len(names) - 1) / 2))


def finish(grid: sns.FacetGrid, height: float, title: Callable[..., str]) -> Figure:
    """Letter each panel and name it by its row and column, and put one legend above them all."""
    handles: dict[str, Any] = {}
    for panel, (key, ax) in zip(ascii_uppercase, grid.axes_dict.items(), strict=False):
        ax.set_title("")
        letter(ax, panel, title(*key) if isinstance(key, tuple) else title(key))
        handles |= {label: handle for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)}
    handles[ALL_PAIRS["label"]] = handles.pop(ALL_PAIRS["label"])
    figure: Figure = grid.figure
    figure.set_size_inches(PAGE_WIDTH, height)
    figure.set_layout_engine("constrained")
    figure.legend(handles.values(), handles, loc="outside upper center", ncols=len(handles))
    return figure


def plotted_medians(table: pd.DataFrame, by: Sequence[str], y: str) -> pd.DataFrame:
    """The numbers that `map_medians` and `map_all_pairs` draw."""
    groups = table.groupby(list(by), sort=False)
    numbers = groups.agg(median=(y, "median"), standard_error=(y, median_error), f_all_pairs=("f_all_pairs", "median"))
    return numbers.reset_index()
