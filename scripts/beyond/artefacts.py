"""F and false edges under each laboratory artefact."""

from beyond._comparison import shared_legend
from beyond._rows import false_shares, means, plot_rows
from netcourse.plots.style import letter, page
from pipeline.results import Output, Results
from study_a.estimates import by_panel

_LABELS = "F of the called edges", "False share of the called edges", "False share of the edges over 0.9"


def build(results: Results) -> Output:
    scores = results.scores("artefacts")
    artefacts = list(scores["artefact"].unique())
    tables = {
        "a": means(scores, "artefact", "f"),
        "b": false_shares(scores, "artefact", "predicted", "correct"),
        "c": false_shares(scores[scores["method"] == "auto"], "artefact", "confident", "confident_true"),
    }
    figure = page(1 + 0.27 * len(artefacts))
    for ax, (panel, table), label in zip(figure.subplots(1, 3, sharey=True), tables.items(), _LABELS, strict=True):
        plot_rows(ax, table, "artefact", artefacts)
        ax.set(xlim=(-0.03, 1.03), xlabel=label)
        letter(ax, panel)
    shared_legend(figure)
    return Output(by_panel(**tables), figure)
