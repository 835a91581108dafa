"""Fig. 4: the Huang-Ferrell MAPK cascade as three nodes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from netcourse.core.arrays import Bools, Floats
from netcourse.core.network import Network
from netcourse.models.huang_ferrell import ACTIVE_FORMS, STEPS
from netcourse.plots.network import draw_edge
from netcourse.plots.style import BLACK, GREY, PALETTE, letter, page
from pipeline.results import Measurement, Output, Results
from study_a.diagrams import PRODUCTION_SIDES, draw_input, draw_jacobian
from study_a.estimates import by_panel, fitted_courses, named_parameters, typeset
from study_a.panels import plot_experiments, strips

NEGLIGIBLE = 0.01
"""The paper drops a parameter below this share of the largest."""

_PLACES = {
    **{"KKK": (0, 2), "KKK-P": (1, 2)},
    **{"KK": (0.5, 1), "KK-P": (1.5, 1), "KK-PP": (2.5, 1)},
    **{"K": (1.5, 0), "K-P": (2.5, 0), "K-PP": (3.5, 0)},
}


def build(results: Results) -> Output:
    data, truth = results.cases("cascade")[0].data, results.truths("cascade")[0].network
    network = results.networks("cascade", "dlmra")[0].network
    estimated = _columns(network)
    kept = np.abs(estimated) >= NEGLIGIBLE * np.abs(estimated).max()

    figure = page(6.6)
    top, middle, bottom = strips(figure, 1.5, 1, 1.5)
    scheme, coarse = top.subplots(1, 2, width_ratios=[1.5, 1])
    ours, seldom = bottom.subplots(1, 2)
    _draw_scheme(scheme)
    _draw_model(coarse, np.full((3, 4), np.nan), np.ones((3, 4), bool))
    letter(coarse, "b", "The three-node model that is fitted")
    fitted = fitted_courses(data, results.diagnostics("cascade", "dlmra")["diagnostics"][0])
    axes = middle.subplots(1, 4, sharey=True)
    courses = plot_experiments(axes, "c", data, fitted, xlabel="Time", ylabel="Fraction active")
    for ax, course in zip(axes[1:], data.courses[1:], strict=True):
        (node,) = course.perturbed
        ax.set_title(f"{_catalysis(ACTIVE_FORMS[data.index(node)])} = 0")
    _draw_model(ours, estimated, kept)
    letter(ours, "d", "Estimated; negligible parameters are dashed")
    forward = _columns(truth) > 0
    _draw_model(seldom, forward.astype(float), forward)
    letter(seldom, "e", "The graph that SELDOM takes as true (quoted)")

    parameters = named_parameters(results, "cascade").query("kind != 'basal'")
    pattern, *trivial = (bool(np.all(signs == _columns(truth))) for signs in (np.sign(estimated) * kept, 0, 1))
    claims = {
        "pattern": Measurement(pattern, trivial=trivial),
        "activation": Measurement(data.courses[0].mean.max(), note="In vehicle."),
    }
    return Output(by_panel(c=courses, d=parameters[["parameter", "weight"]]), figure, claims)


def _columns(network: Network) -> Floats:
    """For each node, its stimulus and then its row of F."""
    return np.column_stack([network.stimulus, network.weight])


def _catalysis(form: str) -> str:
    """The paper numbers three constants a step, of which catalysis is the last."""
    return typeset(f"k{3 * ([step.product for step in STEPS].index(form) + 1)}")


def _draw_model(ax: Axes, parameters: Floats, kept: Bools) -> None:
    positions = draw_jacobian(ax, parameters[:, 1:], absent=~kept[:, 1:])
    for node, (position, (degrees, _)) in enumerate(zip(positions, PRODUCTION_SIDES[3], strict=True)):
        style: dict[str, Any] = {} if kept[node, 0] else {"color": GREY, "dashed": True}
        draw_input(ax, position, degrees, typeset(f"S{node + 1},ex"), **style)


def _draw_scheme(ax: Axes) -> None:
    """Each step is an arc from substrate to product, beside its enzyme: kinases above and phosphatases below."""
    along = np.linspace(0.2, 0.8, 40)[:, np.newaxis]
    for step in STEPS:
        start, end = np.array(_PLACES[step.substrate]), np.array(_PLACES[step.product])
        side = np.array([0, np.sign(end[0] - start[0])])
        draw_edge(ax, start + along * (end - start) + 0.65 * along * (1 - along) * side, np.nan, linewidth=0.8)
        middle = (start + end) / 2
        if step.enzyme in _PLACES:
            kinase = np.array(_PLACES[step.enzyme]) - (0, 0.16)
            colour = PALETTE[ACTIVE_FORMS.index(step.enzyme)]
            draw_edge(ax, np.linspace(kinase, middle + 0.22 * side, 40), 1, color=colour)
        else:
            ax.text(middle[0], middle[1] + 0.28 * side[1], step.enzyme, ha="center", va="center", color=GREY)
        if step.product in ACTIVE_FORMS:
            ax.text(middle[0], middle[1], _catalysis(step.product), ha="center", va="center")
    for species, place in _PLACES.items():
        node = ACTIVE_FORMS.index(species) if species in ACTIVE_FORMS else None
        colour, name = (BLACK, species) if node is None else (PALETTE[node], f"{species}\n(x{node + 1})")
        ax.text(*place, name, ha="center", va="center", color=colour, weight="bold")
    ax.set(xlim=(-0.3, 3.8), ylim=(-0.45, 2.45))
    ax.set_axis_off()
    letter(ax, "a", "Reaction scheme, with the three perturbed constants")
