"""Fig. 6: the feed-forward loops with noise, bootstrapped about the truth and about one observed data set."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from scipy.special import ndtri

from netcourse.core.arrays import Floats
from netcourse.evaluation.classifier import WINDOWS, classify
from netcourse.plots.style import BLACK, GREY, LIGHT_GREY, SKY, letter, page
from pipeline.claims import Claims, gain
from pipeline.results import Output, Results
from study_a.estimates import by_panel, sign_scores, typeset
from study_a.panels import by_noise, noise_label, noise_legend, noise_style, strips
from study_a.windows import Bootstraps, bootstraps

Levels = Mapping[float, Bootstraps]


def build(results: Results, fixed_window: float) -> Output:
    centres = {"truth": bootstraps(results, "loops"), "observed": bootstraps(results, "observed_loops")}
    figure = page(8)
    scheme, paper, user, summary = strips(figure, 0.85, 1.15, 1.15, 1)
    tables = {"a": _plot_scheme(scheme.subplots(1, 3, sharey=True))}
    paper.suptitle("Copies of the exact data, as in the paper", weight="bold")
    user.suptitle("Copies of one noisy data set, as a user has them", weight="bold")
    for row, panels, levels in zip((paper, user), ("bcd", "efg"), centres.values(), strict=True):
        roc, models, parameters = row.subplots(1, 3, width_ratios=[1, 1.35, 1.45])
        drawn = (
            _plot_roc(roc, levels),
            _plot_correct(models, levels, "Model"),
            _plot_correct(parameters, levels, "Parameter"),
        )
        tables |= zip(panels, drawn, strict=True)
        for ax, panel in zip(row.axes, panels, strict=True):
            letter(ax, panel)
    tables["h"] = _compare_windows(centres, fixed_window)
    _plot_windows(summary.subplots(1, 3), tables["h"])
    return Output(by_panel(**tables), figure, _claims(centres["truth"]))


def _plot_scheme(axes: Sequence[Axes]) -> pd.DataFrame:
    """An illustration, on the quantiles of three normal distributions."""
    names = {"Positive": 0.9, "Negative": -1.0, "Null": 0.15}
    estimates = ndtri((np.arange(50)[:, np.newaxis] + 0.5) / 50) + list(names.values())
    scatter = 0.18 * np.sin(2.4 * np.arange(len(estimates)))
    for ax, window in zip(axes, (50, 60, 90), strict=True):
        lower, upper = np.percentile(estimates, [100 - window, window], axis=0, method="hazen")
        ax.axhline(0, color=GREY, linewidth=0.6)
        ax.bar(range(3), upper - lower, 0.6, lower, color=SKY, edgecolor=BLACK, linewidth=0.6)
        ax.plot(scatter[:, np.newaxis] + range(3), estimates, ".", color=BLACK, markersize=1.2)
        called = ["−0+"[int(sign) + 1] for sign in classify(estimates, window)]
        ax.set_xticks(range(3), [f"{name}\ncalled {sign}" for name, sign in zip(names, called, strict=True)])
        ax.set(title=f"Percentiles {100 - window}–{window}" if window > 50 else "Median", ylim=(-3.6, 3.6))
    axes[0].set_ylabel("Estimates")
    letter(axes[0], "a")
    return pd.DataFrame(estimates, columns=list(names)).melt(var_name="series")


def _plot_roc(ax: Axes, levels: Levels) -> pd.DataFrame:
    tables = []
    for level, fits in levels.items():
        if level:
            roc = fits.roc()
            false, true = (np.concatenate([[1], rates, [0]]) for rates in roc)
            working = [1 + WINDOWS.tolist().index(roc.working_window())]
            style = noise_style(level, label=f"{noise_label(level)}, area {roc.area:.2f}")
            ax.plot(false, true, markevery=working, **style)
            tables.append(pd.DataFrame(roc._asdict()).assign(window=WINDOWS, noise=level))
    ax.plot([0, 1], [0, 1], color=LIGHT_GREY, linewidth=0.6, zorder=0)
    ax.set(xlabel="False positive rate", ylabel="True positive rate")
    ax.legend(loc="lower right", handlelength=1.2, borderaxespad=0.1)
    return pd.concat(tables)


def _plot_correct(ax: Axes, levels: Levels, by: str) -> pd.DataFrame:
    shares = pd.DataFrame(
        {level: fits.correct().mean(axis=1 if by == "Model" else 0) for level, fits in levels.items()}
    )
    name = "loop" if by == "Model" else "parameter"
    table = shares.rename_axis(index=name, columns="noise").melt(ignore_index=False, value_name="correct").reset_index()
    dots = {"errorbar": None, "linestyle": "none", "markersize": 2.5, "markeredgewidth": 1}
    sns.pointplot(table, x=name, y="correct", dodge=0.48 * (len(levels) > 1), ax=ax, **dots, **by_noise(levels))
    for column in range(0, len(shares), 2):
        ax.axvspan(column - 0.5, column + 0.5, color="#F2F2F2", linewidth=0, zorder=0)
    ax.set_xticks(range(len(shares)), [str(name) if by == "Model" else typeset(name) for name in shares.index])
    ax.tick_params(axis="x", labelsize=5.5)
    ax.set(xlabel=by, ylabel="Fraction correct", xlim=(-0.5, len(shares) - 0.5), ylim=(-0.03, 1.03))
    if by == "Model":
        noise_legend(
            ax, levels, "", ncols=4, loc="lower center", columnspacing=0.3, handletextpad=-0.3, borderaxespad=0.1
        )
    return table


def _compare_windows(centres: Mapping[str, Levels], fixed_window: float) -> pd.DataFrame:
    rows = []
    for centre, levels in centres.items():
        for level in filter(None, levels):
            fits = levels[level]
            for choice, window in (("oracle", fits.roc().working_window()), ("fixed", fixed_window)):
                classes, null = fits.classes(window), fits.signs == 0
                right = classes == fits.signs
                rows.append((centre, level, choice, window, right.mean(), right[~null].mean(), 1 - right[null].mean()))
    return pd.DataFrame(rows, columns=["centre", "noise", "choice", "window", "correct", "found", "null_called"])


def _plot_windows(axes: Sequence[Axes], table: pd.DataFrame) -> None:
    measures = {"correct": "Fraction correct", "found": "Real, right sign", "null_called": "Null, yet called"}
    named = table.assign(
        noise=table["noise"].map(noise_label), series=table["centre"] + ", " + table["choice"] + " window"
    )
    for ax, (measure, label) in zip(axes, measures.items(), strict=True):
        sns.lineplot(
            named,
            x="noise",
            y=measure,
            hue="series",
            style="series",
            palette=[BLACK, BLACK, SKY, SKY],
            markers=["o", "s"] * 2,
            dashes=["", (1, 1.5)] * 2,
            markeredgewidth=0,
            markersize=4,
            errorbar=None,
            legend=ax is axes[-1],
            ax=ax,
        )
        ax.set(xlabel="Signal to noise", ylabel=label, ylim=(0, 0.3) if measure == "null_called" else (0, 1.02))
    sns.move_legend(axes[-1], "center left", bbox_to_anchor=(1, 0.5), title="Centre of the copies")
    letter(axes[0], "h", "Oracle and fixed windows")


def _claims(levels: Levels) -> Claims:
    def area(estimates: Floats, signs: Floats) -> float:
        return Bootstraps(estimates, signs).roc().area

    def window(estimates: Floats, signs: Floats) -> int:
        return Bootstraps(estimates, signs).roc().working_window()

    claims = {}
    for level in filter(None, levels):
        fits, percent = levels[level], f"{100 * level:.0f}"
        claims[f"area_{percent}"] = sign_scores(area, *fits)
        claims[f"window_{percent}"] = sign_scores(window, *fits)
        claims[f"correct_{percent}"] = sign_scores(
            lambda called, true: np.mean(called == true), fits.classes(), fits.signs
        )
    return claims | levels[max(levels)].measured(_comparisons)


def _comparisons(fits: Bootstraps) -> Claims:
    """Models 1-8 pair with models 9-16, which have the same gate and the same signs but for that of F21."""
    correct = fits.correct().astype(float)
    early, late = np.array_split(correct.mean(axis=1).to_numpy(), 2)
    return {
        "early_models": gain(pd.Series(early - late), "Their lead in the fraction correct"),
        "f21_best": gain(correct[["F31", "F32"]].rsub(correct["F21"], axis=0), "Its lead over"),
    }
