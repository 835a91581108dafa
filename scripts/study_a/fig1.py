"""Fig. 1: the two-node activator, solved directly and by least squares."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course
from netcourse.core.network import Network
from netcourse.plots.layout import layout
from netcourse.plots.network import draw_network
from netcourse.plots.style import BLACK, BLUE, GREY, letter, page
from pipeline.claims import Claims
from pipeline.results import Measurement, Output, Results
from study_a.bars import plot_bars
from study_a.diagrams import draw_input, draw_jacobian, draw_productions
from study_a.estimates import by_network, by_panel, measured, named_parameters, over_networks
from study_a.panels import noise_label, plot_course, strips

PARAMETERS = ["S1,b", "S1,ex", "F11", "F12", "S2,b", "S2,ex", "F21", "F22"]
NOISE = 0.1


def build(results: Results) -> Output:
    truth = results.truths("activator", replicate=0)[0].network
    parameters = named_parameters(results, "activator")
    figure = page(5.4)
    top, middle, bottom = strips(figure, 1, 1, 1.35)
    diagram, *designs = top.subplots(1, 4, width_ratios=[1.5, 1, 1, 1])
    letter(diagram, "a", "Single activator")
    draw_productions(diagram, draw_jacobian(diagram, truth.weight, absent=~truth.called))

    tables = {}
    cases = {key["noise"]: data for key, data in results.cases("activator", replicate=0)}
    pairs = middle.subplots(1, 6, sharey=True).reshape(3, 2)
    for number, (design, panel) in enumerate(zip("bdf", "ceg", strict=True)):
        _draw_design(designs[number], design, truth, cases[0].courses[number])
        drawn = []
        for ax, (level, data) in zip(pairs[number], cases.items(), strict=True):
            drawn.append(plot_course(ax, truth.names, data.courses[number]).assign(noise=level))
            ax.set(title=noise_label(level), xlabel=f"Time, {_condition(data.courses[number]).lower()}")
        letter(pairs[number, 0], panel)
        tables[panel] = pd.concat(drawn)
    pairs[0, 0].set_ylabel("Activity")
    pairs[-1, -1].legend(handletextpad=0)

    solutions = {"h": ("mra-direct", 0), "i": ("mra-direct", NOISE), "j": ("dlmra", NOISE)}
    for ax, (panel, (method, level)) in zip(bottom.subplots(1, 3), solutions.items(), strict=True):
        fit = parameters.query("method == @method and noise == @level and replicate == 0").set_index("parameter")
        values = fit.loc[PARAMETERS, ["true_weight", "weight"]].set_axis(["True", "Inferred"], axis=1)
        direct = method == "mra-direct"
        errors = _spreads(results, level)[0] if direct else None
        tables[panel] = plot_bars(ax, values, [GREY, BLUE], errors)
        if errors is not None:
            tables[panel]["sd_over_time"] = [np.nan] * len(PARAMETERS) + list(errors)
        letter(ax, panel, f"{'Direct solution' if direct else 'Least squares'}, {noise_label(level).lower()}")
        ax.set_ylabel("Value")
        ax.tick_params(axis="x", labelsize=6)
    bottom.axes[0].legend(loc="lower right", bbox_to_anchor=(0.85, 0))
    return Output(by_panel(**tables), figure, measured(_sign_claims, parameters) | _spread_claims(results, parameters))


def _draw_design(ax: Axes, panel: str, truth: Network, course: Course) -> None:
    positions = layout(truth.called)
    draw_network(ax, truth.names, truth.weight, positions=positions)
    for name, position in zip(truth.names, positions, strict=True):
        draw_input(ax, position, 90, "stimulus")
        if name in course.perturbed:
            draw_input(ax, position, 270, "inhibitor", sign=-1, color=BLACK)
    ax.set_ylim(-0.85, 0.85)
    letter(ax, panel, _condition(course))
    ax.set_anchor("N")


def _condition(course: Course) -> str:
    return "".join(f"{node} inhibited" for node in course.perturbed) or "Vehicle"


def _spreads(results: Results, level: float) -> Floats:
    """The direct solution's standard deviation over time, shape (replicates, PARAMETERS); NaN for productions."""
    diagnostics = results.diagnostics("activator", "mra-direct", noise=level)["diagnostics"]
    spreads = np.array([fit["sd_over_time"] for fit in diagnostics])
    return np.pad(spreads, [(0, 0), (0, 0), (2, 0)], constant_values=np.nan).reshape(len(spreads), -1)


def _sign_claims(parameters: pd.DataFrame) -> Claims:
    def signs_right(method: str, level: float) -> Floats:
        estimate, true = by_network(parameters.query("method == @method and noise == @level and true_weight != 0"))
        return np.asarray((np.sign(estimate) == np.sign(true)).all(axis=1), float)

    def usually(outcomes: Floats) -> Measurement:
        return Measurement(
            bool(outcomes.mean() > 0.5), note=f"In {outcomes.sum():.0f} of {len(outcomes)} draws of the noise."
        )

    stimuli, _ = by_network(parameters.query("method == 'mra-direct' and noise > 0 and kind == 'stimulus'"))
    negative, exact = int((stimuli.max(axis=1) < 0).sum()), signs_right("mra-direct", 0)
    return {
        "direct_exact": Measurement(all(exact)),
        "direct_noisy": usually(exact * (1 - signs_right("mra-direct", NOISE))),
        "direct_stimuli": Measurement(negative > 0, note=f"Both are in {negative} of {len(stimuli)} draws."),
        "least_squares": usually(signs_right("dlmra", NOISE)),
    }


def _spread_claims(results: Results, parameters: pd.DataFrame) -> Claims:
    sizes = parameters.groupby("parameter")["true_weight"].first()[PARAMETERS].abs()
    spread = np.nanmean(_spreads(results, NOISE) / sizes.where(sizes > 0).to_numpy(), axis=1)
    note = f"The median over draws of the noise; {(spread > 10).sum()} of {len(spread)} exceed 10."
    return {
        "direct_spread": over_networks(np.median, spread, note=note),
        "wide_draw": Measurement(np.quantile(spread, 0.95), note="The 95th percentile of our draws"),
    }
