"""Fig. 6: the feed-forward loops with noise, bootstrapped about the truth and about one observed data set."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import ndtri

from netcourse.core.arrays import Floats
from netcourse.evaluation.classifier import WINDOWS, classify
from netcourse.plots.style import BLACK, GREY, LIGHT_GREY, SKY, letter, page
from pipeline.results import Measurement, Output, Results
from study_a.estimates import by_panel, over_networks, typeset
from study_a.panels import noise_label, noise_style, strips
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
    for offset, level in zip(np.linspace(-0.24, 0.24, len(levels)), levels, strict=True):
        ax.plot(np.arange(len(shares)) + offset, shares[level], linestyle="", markersize=2.5, **noise_style(level))
    for column in range(0, len(shares), 2):
        ax.axvspan(column - 0.5, column + 0.5, color="#F2F2F2", linewidth=0, zorder=0)
    ax.set_xticks(range(len(shares)), [str(name) if by == "Model" else typeset(name) for name in shares.index])
    ax.tick_params(axis="x", labelsize=5.5)
    ax.set(xlabel=by, ylabel="Fraction correct", xlim=(-0.5, len(shares) - 0.5), ylim=(-0.03, 1.03))
    if by == "Model":
        ax.legend(ncols=4, loc="lower center", columnspacing=0.3, handletextpad=-0.3, borderaxespad=0.1)
    named = shares.rename_axis(index="loop" if by == "Model" else "parameter", columns="noise")
    return named.melt(ignore_index=False, value_name="correct").reset_index()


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
    for ax, (measure, label) in zip(axes, measures.items(), strict=True):
        for (centre, choice), rows in table.groupby(["centre", "choice"], sort=False):
            colour, line = BLACK if centre == "truth" else SKY, "o-" if choice == "oracle" else "s:"
            ax.plot(
                rows["noise"].map(noise_label), rows[measure], line, color=colour, label=f"{centre}, {choice} window"
            )
        ax.set(xlabel="Signal to noise", ylabel=label, ylim=(0, 0.3) if measure == "null_called" else (0, 1.02))
    axes[-1].legend(title="Centre of the copies", loc="center left", bbox_to_anchor=(1, 0.5))
    letter(axes[0], "h", "Oracle and fixed windows")


def _claims(levels: Levels) -> dict[str, Measurement]:
    def area(estimates: Floats, signs: Floats) -> float:
        return Bootstraps(estimates, signs).roc().area

    def window(estimates: Floats, signs: Floats) -> int:
        return Bootstraps(estimates, signs).roc().working_window()

    claims = {}
    for level in filter(None, levels):
        fits, percent = levels[level], f"{100 * level:.0f}"
        claims[f"area_{percent}"] = over_networks(area, *fits)
        claims[f"window_{percent}"] = over_networks(window, *fits)
        claims[f"correct_{percent}"] = over_networks(np.mean, fits.correct().to_numpy())
    noisiest = levels[max(levels)].correct()
    early, late = (half.mean() for half in np.array_split(noisiest.to_numpy(), 2))
    edges = noisiest[["F21", "F31", "F32"]].mean()
    return claims | {
        "early_models": Measurement(early > late, note=f"{early:.2f} against {late:.2f}."),
        "f21_best": Measurement(edges["F21"] > edges[["F31", "F32"]].max(), note=_listed(edges)),
    }


def _listed(shares: pd.Series[float]) -> str:
    return ", ".join(f"{name} {share:.2f}" for name, share in shares.items()) + "."
