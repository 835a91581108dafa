"""S1 Fig.: the F of single courses of different networks."""

import seaborn as sns

from netcourse.plots.style import BLACK
from pipeline.results import Output, Results
from study_b.panels import ALL_PAIRS, COLOUR, facets, finish
from study_b.summaries import TUNINGS, tuned


def build(results: Results) -> Output:
    scores = tuned(results)
    grid = facets(scores, row="tuning", col="noise", row_order=TUNINGS)
    grid.map_dataframe(
        sns.boxplot,
        x="points",
        y="f",
        hue="method",
        palette=COLOUR,
        saturation=1,
        gap=0.25,
        showcaps=False,
        linecolor=BLACK,
        linewidth=0.5,
        medianprops={"linewidth": 1.0},
        flierprops={"markersize": 2, "markeredgewidth": 0.4},
    )
    grid.refline(y=scores["f_all_pairs"].median(), zorder=0, **ALL_PAIRS).set_axis_labels("Points in the course", "F")
    figure = finish(grid, 4.4, lambda tuning, noise: f"{f'{100 * noise:g} %' if noise else 'No'} noise, {tuning}")
    return Output(scores[["tuning", "noise", "points", "method", "replicate", "f", "f_all_pairs"]], figure)
