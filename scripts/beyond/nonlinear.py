"""Paper A's loops, cascade and cell states, and an siRNA study of the loops."""

import numpy as np
import pandas as pd

from beyond._comparison import in_order, plot_means, shared_legend
from beyond._trends import LABELS
from netcourse.plots.layout import layout
from netcourse.plots.network import draw_network
from netcourse.plots.style import letter, page
from pipeline.results import Output, Results
from study_a.estimates import by_panel
from study_a.panels import strips
from study_a.windows import bootstraps

_MEASURES = "signed_recall", "null_called"


def build(results: Results, fixed_window: float) -> Output:
    figure, tables = page(4.4), {}
    top, bottom = strips(figure, 1, 1)
    designs = {
        "Paper's design": pd.concat([results.scores("loops"), _paper_calls(results, fixed_window)]),
        "siRNA study": results.scores("sirna"),
    }
    cells = ((design, measure) for design in designs for measure in _MEASURES)
    for ax, panel, (design, measure) in zip(top.subplots(1, 4), "abcd", cells, strict=True):
        tables[panel] = plot_means(ax, designs[design], "noise", measure)
        ax.set(xlabel="Noise level", ylabel=LABELS[measure], ylim=(0, 1.03 if measure == "signed_recall" else None))
        letter(ax, panel, design)

    truth, methods = results.truths("cascade")[0].network, in_order(results.scores("cascade")["method"])
    networks = {"Cascade": truth} | {method: results.networks("cascade", method)[0].network for method in methods}
    *diagrams, rates = bottom.subplots(1, len(networks) + 1, width_ratios=[1] * len(networks) + [1.2])
    for ax, (name, network) in zip(diagrams, networks.items(), strict=True):
        calls = np.where(network.called, network.weight, 0)
        draw_network(ax, network.names, calls, positions=layout(truth.called), dashed=~truth.called)
        ax.set_title(name)
    letter(diagrams[0], "e")
    tables["e"] = results.parameters("cascade", kind="edge")[["method", "source", "target", "weight", "called"]]

    states = results.scores("cells")
    paper = results.scores("study_a/cells").merge(states[["replicate", "points", "noise"]].drop_duplicates())
    tables["f"] = plot_means(rates, pd.concat([states, paper]), "noise", "rmse")
    rates.set(xlabel="Noise level", ylabel="RMSE of the rates", ylim=(0, None))
    letter(rates, "f", "Cell states")
    shared_legend(figure)
    return Output(by_panel(**tables), figure)


def _paper_calls(results: Results, window: float) -> pd.DataFrame:
    """The calls between nodes of Fig. 6e-g, at a window that is fixed beforehand."""
    rows = []
    for level, fits in bootstraps(results, "study_a/observed_loops").items():
        right = fits.correct(window)
        found, spared = right[["F21", "F31", "F32"]].mean(axis=1), right[["F12", "F13", "F23"]].mean(axis=1)
        rows.append(
            pd.DataFrame({"method": "dlmra", "noise": level, "signed_recall": found, "null_called": 1 - spared})
        )
    return pd.concat(rows).query("noise > 0")
