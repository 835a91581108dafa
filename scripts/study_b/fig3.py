"""Fig. 3: F against the number of courses, for courses of few and of many points."""

from functools import partial
from itertools import cycle

import pandas as pd

from netcourse.plots.style import MARKERS, PALETTE
from pipeline.claims import Claims, gain
from pipeline.results import Output, Results
from study_b.claims import by_network, f_by_tuning, leads, measured, median_over_networks
from study_b.panels import dodged, facets, finish, map_all_pairs, map_medians, plotted_medians
from study_b.summaries import BARTLETT, BROKEN_STICK, LEADERS, TSNI, TUNINGS, UNRELATED, tuned, where


def build(results: Results, in_paper: int) -> Output:
    scores = tuned(results, method=LEADERS)
    drawn = dodged(scores.assign(series=scores["points"].map("{} points".format)), "courses", "series", 0.3)
    grid = facets(drawn, row="tuning", col="method", row_order=[*TUNINGS, UNRELATED], col_order=LEADERS)
    styles = dict(zip(drawn["series"].unique(), cycle(zip(PALETTE, MARKERS, strict=True)), strict=False))
    map_medians(grid, "position", "f", "series", styles)
    map_all_pairs(grid, "courses")
    grid.set(xticks=scores["courses"].unique(), ylim=(0, 0.56)).set_axis_labels("Courses in the group", "Median F")
    return Output(
        plotted_medians(scores, ["tuning", "method", "points", "courses"], "f"),
        finish(grid, 5.8, lambda tuning, method: f"{method}, {tuning}"),
        measured(partial(_claims, in_paper=in_paper), scores),
    )


def _claims(scores: pd.DataFrame, in_paper: int) -> Claims:
    oracle, advised = where(scores, tuning="oracle"), where(scores, points=10, courses=10)
    by_points, by_courses = (
        oracle.pivot_table("f", "replicate", [factor, "method"], "mean") for factor in ("points", "courses")
    )
    from_points, from_courses = by_points[50] - by_points[5], by_courses[20] - by_courses[1]
    bartlett, tsni = (by_network(where(oracle, method=method), "points") for method in (BARTLETT, TSNI))
    cells, tunings = by_network(oracle, ["points", "courses", "method"]), f_by_tuning(advised)
    tuned_f = median_over_networks(where(advised, tuning="oracle"), in_paper, note=tunings)
    return {
        "advised_f": tuned_f,
        "advised_recall": median_over_networks(where(advised, tuning="oracle"), in_paper, "recall"),
        "a_priori_f": median_over_networks(where(advised, tuning="held-out"), in_paper, note=tunings),
        "tuned_on_the_truth": tuned_f._replace(note="Tuning on each true network"),
        "beats_unrelated": gain(
            leads(by_network(advised, "tuning"), ["oracle"], [UNRELATED]), "Oracle F less that with an unrelated truth"
        ),
        "courses_matter_more": gain(
            from_courses - from_points, "Gain from 1 to 20 courses less that from 5 to 50 points"
        ),
        "broken_stick_tolerant": gain(
            leads(from_points, [BARTLETT, TSNI], [BROKEN_STICK]), "Difference in the gain from 5 to 50 points"
        ),
        "bartlett_needs_fifty": gain(leads(bartlett, [50]), "Gain in F by points"),
        "tsni_needs_ten": gain(leads(tsni, [10, 50], [5]), "Gain in F by points"),
        "courses_cannot_replace_points": gain(
            cells[10][10] - cells[5][20], "F of 10 courses of 10 points less F of 20 of 5"
        ),
    }
