"""S2 Fig.: the F of single courses as networks grow and thin out."""

from pipeline.results import Output, Results
from study_b.panels import COLOUR, MARKER, facets, finish, map_all_pairs, map_medians, plotted_medians
from study_b.summaries import LABELS, TUNINGS, tuned


def build(results: Results) -> Output:
    scores = tuned(results, replicate=0)
    density = (scores["true_edges"] / scores["pairs"]).groupby(scores["nodes"]).first()
    grid = facets(scores, col="tuning", col_order=TUNINGS)
    map_medians(grid, "nodes", "f", "method", {method: (COLOUR[method], MARKER[method]) for method in LABELS})
    map_all_pairs(grid, "nodes")
    grid.set(xticks=density.index, xticklabels=[f"{nodes}\n{share:.0%}" for nodes, share in density.items()])
    grid.set(ylim=(0, None)).set_axis_labels("Nodes and edge density", "Median F")
    return Output(plotted_medians(scores, ["tuning", "method", "nodes"], "f"), finish(grid, 2.9, str.capitalize))
