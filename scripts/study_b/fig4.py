"""Fig. 4: the networks called for the HeLa cell cycle."""

from string import ascii_uppercase

import pandas as pd

from netcourse.plots.style import letter
from pipeline.results import Output, Results
from study_b.diagrams import diagram_page, draw_calls, draw_key, draw_truth
from study_b.stored_fits import scenarios
from study_b.summaries import LABEL, TUNINGS, tuned, where


def build(results: Results) -> Output:
    scores, shown = tuned(results), list(scenarios(results, "hela"))
    (figure, axes), letters = diagram_page(1 + len(shown)), iter(ascii_uppercase)
    tables = [draw_truth(axes[0, 0], shown[0]).assign(method="Reference")]
    axes[0, 0].set_title("Reference", loc="left")
    draw_key(axes[1, 0], "The reference is a stand-in:\nthe paper's two BioGRID\nnetworks were not found.")
    for row, tuning in zip(axes, TUNINGS, strict=True):
        for ax, scenario in zip(row[1:], shown, strict=True):
            method = LABEL[scenario.key["method"]]
            setting = scenario.candidates.find(dict(where(scores, method=method, tuning=tuning).iloc[0]))
            called = scenario.candidates.consensus(setting, 1)[0, 0]
            tables.append(draw_calls(ax, scenario, called).assign(method=method, tuning=tuning))
            letter(ax, next(letters), f"{method}, {tuning}")
    return Output(pd.concat(tables), figure)
