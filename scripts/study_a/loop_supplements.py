"""Figs. S6 and S7: more on the feed-forward loops of Figs. 5 and 6."""

from dataclasses import replace

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.patches import Patch

from netcourse.plots.style import ORANGE, SKY, VERMILION, letter, page
from pipeline.claims import Claims, gain
from pipeline.results import Measurement, Output, Results
from study_a.estimates import LOOP_PARAMETERS, by_panel, fitted_courses, typeset
from study_a.panels import noise_label, plot_course
from study_a.windows import Bootstraps, bootstraps

_OUTCOMES = {"Right": "#F2F2F2", "Real, called null": SKY, "Null, yet called": ORANGE, "Wrong sign": VERMILION}


def fits(results: Results) -> Output:
    """Fig. S6: each loop's four courses, side by side, under the fitted linear model."""
    cases = results.cases("exact_loops", inhibition="half")
    diagnostics = results.diagnostics("exact_loops", "dlmra", inhibition="half")["diagnostics"]
    figure, tables, errors = page(6.2), [], []
    axes = figure.subplots(4, 4, sharex=True)
    for ax, (key, data), details in zip(axes.flat, cases, diagnostics, strict=False):
        span = 1.25 * data.courses[0].times[-1]
        for number, (course, fitted) in enumerate(zip(data.courses, fitted_courses(data, details), strict=True)):
            samples, line = (replace(one, times=one.times + number * span) for one in (course, fitted))
            drawn = plot_course(ax, data.nodes, samples, line, markersize=1.6)
            tables.append(drawn.assign(loop=key["loop"], time=drawn["time"] - number * span))
            errors.append((fitted.mean - course.mean) / np.abs(data.courses[0].mean).max(axis=0))
        for number in (1, 3):
            ax.axvspan((number - 0.1) * span, (number + 0.9) * span, color="#F2F2F2", linewidth=0, zorder=0)
        ax.set_title(f"Model {key['loop']}")
    ax.set_xticks(span * (np.arange(4) + 0.4), ["Vehicle", *data.nodes])
    figure.supxlabel("Time, 0 to 10 in each course; the named node is at 50 %")
    figure.supylabel("Activity")
    figure.legend(ax.lines[1:6:2], data.nodes, loc="outside upper right", ncols=3, markerscale=2)
    error = float(np.sqrt(np.nanmean(np.square(errors))))
    claim = Measurement(error < 0.05, note=f"The root mean square error is {error:.1%} of a node's largest level.")
    return Output(pd.concat(tables), figure, {"fits_closely": claim})


def classes(results: Results) -> Output:
    """Fig. S7: the class of every parameter of every loop."""
    levels = {level: fitted for level, fitted in bootstraps(results, "loops").items() if level}
    figure, tables = page(3.5), {}
    for ax, panel, (level, fitted) in zip(figure.subplots(1, 3, sharey=True), "abc", levels.items(), strict=False):
        called, true = fitted.classes(), fitted.signs
        outcome = np.select([called == true, called == 0, true == 0], [0, 1, 2], 3)
        cells = pd.DataFrame(outcome, np.arange(len(true)) + 1, list(map(typeset, LOOP_PARAMETERS)))
        style = {"cmap": list(_OUTCOMES.values()), "vmin": 0, "vmax": 3, "cbar": False, "linewidths": 1}
        sns.heatmap(cells, xticklabels=True, yticklabels=True, ax=ax, **style)
        for sign, marker in ((1, "+"), (-1, "_")):
            ax.plot(*np.argwhere(called == sign).T[::-1] + 0.5, marker, color="black", markeredgewidth=0.6)
        ax.tick_params(axis="x", labelrotation=90)
        ax.tick_params(axis="y", labelrotation=0, length=0)  # a tick would read as a minus sign
        ax.set_xlabel("Parameter")
        letter(ax, panel, f"Signal to noise {noise_label(level)}")
        loop, parameter = np.indices(true.shape).reshape(2, -1)
        columns = {"loop": loop + 1, "parameter": np.take(LOOP_PARAMETERS, parameter)}
        tables[panel] = pd.DataFrame(columns | {"noise": level, "true": true.ravel(), "called": called.ravel()})
    figure.axes[0].set_ylabel("Model")
    figure.legend(
        handles=[Patch(color=c, label=name) for name, c in _OUTCOMES.items()], loc="outside lower center", ncols=4
    )
    return Output(by_panel(**tables), figure, levels[max(levels)].measured(_gap_claims))


def _gap_claims(fitted: Bootstraps) -> Claims:
    """S3,b is the main reason for the gap between the halves if it gives more of that gap than all others together."""
    early, late = np.array_split(fitted.correct().to_numpy(float), 2)
    gap = pd.DataFrame(early - late, columns=LOOP_PARAMETERS)
    return {
        "basal_gap": gain(2 * gap["S3,b"] - gap.sum(axis=1), "Its part of the gap less that of all other parameters")
    }
