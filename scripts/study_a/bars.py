"""Parameters as groups of bars, for Figs. 1, 3 and 5."""

from collections.abc import Sequence

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from netcourse.core.arrays import Floats
from netcourse.plots.style import BLACK, GREY
from study_a.estimates import typeset


def plot_bars(ax: Axes, values: pd.DataFrame, colours: Sequence[str], errors: Floats | None = None) -> pd.DataFrame:
    """A group of bars for each row of parameters, and a bar in it for each column. `errors` are the last column's."""
    table = values.rename_axis(index="parameter", columns="series").melt(ignore_index=False).reset_index()
    sns.barplot(
        table, x="parameter", y="value", hue="series", palette=list(colours), saturation=1, errorbar=None, ax=ax
    )
    if legend := ax.get_legend():
        legend.remove()
    if errors is not None:
        centres = [bar.get_center()[0] for bar in ax.containers[-1]]
        ax.errorbar(centres, values.iloc[:, -1], errors, linestyle="", color=BLACK, linewidth=0.6)
    ax.axhline(0, color=GREY, linewidth=0.6)
    ax.set_xticks(range(len(values)), [typeset(name) for name in values.index])
    ax.set_xlabel("")
    return table
