"""Fig. 5 and Table 1: the feed-forward loops without noise, under full and half inhibition."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from netcourse.core.arrays import Floats
from netcourse.models.feed_forward_loop import LOOPS
from netcourse.plots.style import BLUE, GREY, ORANGE, letter, page
from pipeline.claims import Claims
from pipeline.results import Measurement, Output, Results
from study_a.bars import plot_bars
from study_a.diagrams import PRODUCTION_SIDES, draw_input, draw_jacobian
from study_a.estimates import LOOP_PARAMETERS, by_panel, measured, named_parameters, typeset, with_right
from study_a.panels import plot_experiments, strips

INHIBITIONS = {"full": "100 % inhibition", "half": "50 % inhibition"}


def build(results: Results) -> Output:
    fits = with_right(named_parameters(results, "exact_loops").query("parameter in @LOOP_PARAMETERS"))
    first = fits.query("loop == 1").pivot(index="parameter", columns="inhibition", values=["true_weight", "weight"])
    signs = np.sign(first["weight"]).rename(columns=INHIBITIONS).loc[LOOP_PARAMETERS]
    signs.insert(0, "True", first["true_weight"]["full"])
    correct = fits.pivot_table(index="loop", columns="inhibition", values="right").rename(columns=INHIBITIONS)

    figure = page(7.4)
    top, full, half, bottom = strips(figure, 1.4, 1, 1, 1.05)
    general, bars, example = top.subplots(1, 3, width_ratios=[1, 1.7, 1])
    _draw_loop(general, np.where(np.tri(3, k=-1), np.nan, -np.eye(3)), "AND or OR")
    letter(general, "a", "The 16 loops")
    _draw_loop(example, results.truths("exact_loops", loop=1)[0].network.weight, LOOPS[1].gate)
    letter(example, "c", "Model 1")
    tables = {"b": plot_bars(bars, signs, [GREY, ORANGE, BLUE])}
    letter(bars, "b", "Signs in model 1")
    bars.set(ylabel="Sign", yticks=[-1, 0, 1], ylim=(-1.1, 1.7))
    bars.tick_params(axis="x", labelsize=5.5)
    bars.legend(ncols=3, loc="upper center", columnspacing=0.8, handlelength=0.8, handletextpad=0.3, fontsize=6)

    cases = {key["inhibition"]: data for key, data in results.cases("exact_loops", loop=1)}
    for row, panel, inhibition in zip((full, half), "de", INHIBITIONS, strict=True):
        axes = row.subplots(1, 4, sharey=True)
        tables[panel] = plot_experiments(axes, panel, cases[inhibition], xlabel="Time", ylabel="Activity")
    tables["f"] = _plot_models(bottom.subplots(), correct)

    silent = Measurement(not any(course.mean[:, 2].any() for course in cases["full"].courses[1:]))
    return Output(by_panel(**tables), figure, measured(_claims, fits) | {"model1_silent": silent})


def _claims(parameters: pd.DataFrame) -> Claims:
    fits = with_right(parameters)
    full, half = (fits[(fits["inhibition"] == inhibition) & ~fits["right"]] for inhibition in INHIBITIONS)
    listed = "; ".join(f"{name} in model {loop}" for loop, name in full[["loop", "parameter"]].to_numpy())
    first = full.query("loop == 1")
    return {
        "half_perfect": Measurement(fits["loop"].nunique() - half["loop"].nunique()),
        "full_imperfect": Measurement(full["loop"].nunique(), note=f"Wrong: {listed}."),
        "model1_null": Measurement(first["parameter"].tolist() == ["F31"] and not first["weight"].any()),
    }


def _draw_loop(ax: Axes, weight: Floats, gate: str) -> None:
    positions = draw_jacobian(ax, weight)
    draw_input(ax, positions[0], PRODUCTION_SIDES[3][0][0], typeset("S1,ex"))
    ax.text(0, positions[2, 1] - 0.6, f"Gate on x3: {gate}", ha="center", va="top")


def _plot_models(ax: Axes, correct: pd.DataFrame) -> pd.DataFrame:
    table = plot_bars(ax, correct.rename(index=str), [ORANGE, BLUE])
    ax.set_xticks(ax.get_xticks(), list(correct.index))
    ax.set(xlabel="Model", ylabel="Fraction correct", ylim=(0, 1.02))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    letter(ax, "f", "The 12 parameters of each model")
    return table.rename(columns={"parameter": "loop"})


def table(results: Results) -> Output:
    """Table 1, with the constants that the paper leaves to its code."""
    words = {1: "activates", -1: "represses"}
    rows = [
        (number, words[loop.f21], words[loop.f31], words[loop.f32], loop.gate, loop.k12, loop.k13, loop.k23)
        for number, loop in LOOPS.items()
    ]
    columns = ["model", "x1 on x2 (F21)", "x1 on x3 (F31)", "x2 on x3 (F32)", "gate on x3", "K12", "K13", "K23"]
    return Output(pd.DataFrame(rows, columns=columns))
