"""Fig. 1: one network, from a single course and from the consensus of a group."""

from functools import partial

import pandas as pd

from netcourse.plots.style import letter
from pipeline.claims import Claims
from pipeline.results import Output, Results
from study_b.claims import measured, median_over_networks
from study_b.diagrams import diagram_page, draw_calls, draw_key, draw_truth
from study_b.stored_fits import scenarios
from study_b.summaries import ARACNE, BROKEN_STICK, LABEL, tuned, where


def build(results: Results, points: int, noise: float, courses: int) -> Output:
    scores = tuned(results, points=points, noise=noise)
    (figure, axes), tables = diagram_page(4), []
    columns = [(1, "oracle", "one course"), (courses, "oracle", f"{courses} courses")]
    columns.append((courses, "held-out", f"{courses} courses"))
    shown = scenarios(results, "consensus", ["td-aracne", "pls-broken-stick"], points=points, noise=noise, replicate=0)
    for row, letters, scenario in zip(axes, ("ABE", "CDF"), shown, strict=True):
        method = LABEL[scenario.key["method"]]
        for ax, panel, (size, tuning, title) in zip(row[1:], letters, columns, strict=True):
            groups = where(scores, method=method, tuning=tuning, courses=size, replicate=0).sort_values(
                "f", kind="stable"
            )
            middle = groups.iloc[len(groups) // 2]
            called = scenario.candidates.consensus(scenario.candidates.find(dict(middle)), size)[0, middle["group"]]
            tables.append(draw_calls(ax, scenario, called).assign(method=method, tuning=tuning, courses=size))
            letter(ax, panel, f"{method}\n{title}, {tuning}")
    tables.append(draw_truth(axes[0, 0], scenario).assign(method="True network"))
    axes[0, 0].set_title("True network\n", loc="left")
    draw_key(
        axes[1, 0], f"{points} points a course,\n{100 * noise:g} % noise.\nA and C show the course\nwith the median F."
    )
    claims = measured(partial(_claims, courses=courses), where(scores, tuning="oracle"))
    return Output(pd.concat(tables), figure, claims)


def _claims(oracle: pd.DataFrame, courses: int) -> Claims:
    """The paper shows one network, so its values are set against the spread of many like it."""
    return {
        f"{name}_{group}_{score}": median_over_networks(where(oracle, method=method, courses=size), 1, score)
        for name, method in (("aracne", ARACNE), ("broken_stick", BROKEN_STICK))
        for group, size in (("single", 1), ("group", courses))
        for score in ("ppv", "recall", "f", "votes")
    }
