"""Paper B's simulated networks: our methods with their defaults beside the best of the paper's five, tuned."""

import pandas as pd

from beyond._comparison import plot_means, shared_legend
from netcourse.plots.style import GREY, letter, page
from pipeline.results import Output, Results
from study_a.estimates import by_panel

_TUNINGS = {"oracle": "-", "held-out": "--"}


def build(results: Results) -> Output:
    groups, scaling = results.scores("netsim"), results.scores("scaling")
    tuned = {name: pd.read_csv(path, sep="\t") for name, path in results.inputs.items()}
    views = {
        "a": (groups, tuned["groups"].query("points == 10"), "courses", "Courses of 10 points, 10 nodes"),
        "b": (scaling, tuned["scaling"].query("courses == courses.max()"), "nodes", "Nodes, 20 courses of 50 points"),
    }
    figure, tables = page(2.9), {}
    *axes, ranking = figure.subplots(1, 3, sharey=True)
    for ax, (panel, (ours, paper, x, label)) in zip(axes, views.items(), strict=True):
        drawn = [plot_means(ax, ours, x, "f")]
        paper = paper.merge(ours[["replicate", x]].drop_duplicates())
        for tuning, line in _TUNINGS.items():
            best = paper[paper["tuning"] == tuning].groupby([x, "method"])["f"].mean().groupby(x).max()
            ax.plot(best, line, color="black", label=f"best of paper B, {tuning}")
            drawn.append(best.reset_index(name="mean").assign(method=f"best of paper B, {tuning}", measure="f"))
        chance = ours.groupby(x)["f_all_pairs"].mean()
        ax.plot(chance, ":", color=GREY, label="chance")
        drawn.append(chance.reset_index(name="mean").assign(method="chance", measure="f"))
        ax.set(xlabel=label, ylabel="F of the called edges", ylim=(0, 1.03))
        letter(ax, panel)
        tables[panel] = pd.concat(drawn)

    chance = groups.groupby("courses")["aupr_chance"].mean()
    ranking.plot(chance, ":", color=GREY)
    by_chance = chance.reset_index(name="mean").assign(method="chance", measure="aupr")
    tables["c"] = pd.concat([plot_means(ranking, groups, "courses", "aupr"), by_chance])
    ranking.set(xlabel=views["a"][-1], ylabel="AUPR")
    letter(ranking, "c")
    shared_legend(figure, columns=4)
    return Output(by_panel(**tables), figure)
