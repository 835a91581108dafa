"""Predictions of experiments that the fits did not see, and HPN-DREAM's two challenges."""

from collections.abc import Mapping
from textwrap import fill

import pandas as pd
from matplotlib.axes import Axes

from netcourse.plots.style import GREY, VERMILION, letter, page
from pipeline.results import Output, Results

type Quoted = Mapping[str, Mapping[str, Mapping[str, float]]]
"""Others' figures, by measure, by name and by set."""

_TITLES = {
    "1A": "Downstream of mTOR (1A), AUROC",
    "2A": "Under an mTOR inhibitor (2A), RMSE",
    "2A, stimuli swapped": "2A as the teams were scored, RMSE",
    "RMSE": "An inhibitor withheld from each line, RMSE",
    "left out": "A left-out experiment, error over the best guess's",
    "coverage": "Measurements inside the 90 % band",
}
_MARKS = {"1A": 0.5, "left out": 1, "coverage": 0.9}
_THIN = {"linewidth": 0.6, "capsize": 0}


def _values(results: Results, quoted: Quoted) -> pd.DataFrame:
    ours = [pd.read_csv(path, sep="\t") for path in results.inputs.values()]
    theirs = [
        {"measure": measure, "method": f"{name} (quoted)", "set": line, "value": value}
        for measure, teams in quoted.items()
        for name, lines in teams.items()
        for line, value in lines.items()
    ]
    return pd.concat([*ours, pd.DataFrame(theirs)])[["measure", "set", "method", "value", "error"]]


def build(results: Results, quoted: Quoted) -> Output:
    values = _values(results, quoted)
    figure, measures = page(6.4), [measure for measure in _TITLES if measure in set(values["measure"])]
    axes = figure.subplots((len(measures) + 1) // 2, 2, squeeze=False).flat
    for ax, panel, measure in zip(axes, "abcdef", measures, strict=False):
        _bars(ax, values[values["measure"] == measure])
        if measure in _MARKS:
            ax.axvline(_MARKS[measure], color="black", linestyle=":", linewidth=0.8, zorder=0)
        ax.set_xlabel(fill(_TITLES[measure], 28))
        letter(ax, panel)
    return Output(values, figure)


def _bars(ax: Axes, values: pd.DataFrame) -> None:
    """A bar for each set and method, labelled by whichever of the two varies. Ours are coloured."""
    varying = [column for column in ("set", "method") if values[column].nunique() > 1] or ["set"]
    values = values.sort_values("set", kind="stable") if len(varying) == 2 else values
    labels = [fill(", ".join(row), 28) for row in values[varying].to_numpy()]
    colours = [VERMILION if method.startswith("auto") else GREY for method in values["method"]]
    bars = ax.barh(labels, values["value"], 0.7, xerr=values["error"].fillna(0), color=colours, error_kw=_THIN)
    ax.bar_label(bars, fmt="%.3g", padding=2, bbox={"color": "white", "pad": 0.3})
    ax.margins(x=0.18)
    ax.invert_yaxis()
