"""The edges that are likeliest to differ between two contexts."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from netcourse.plots.labels import literal, wrapped
from netcourse.plots.style import BLACK, DOUBLE_COLUMN, GREEN, GREY, LIGHT_GREY, PURPLE, new_figure, styled

MOST_EDGES = 20
_FEWEST_EDGES, _WORTH_SHOWING = 5, 0.1
_LETTERS_AN_INCH = 14


@styled()
def comparison_figure(edges: pd.DataFrame, a: str, b: str, width: float | None = None) -> Figure:
    """The first rows of the table of `netcourse.compare`: both weights, beside the probability that they differ.

    Args:
        width: In inches; by default a journal's two columns.
    """
    shown = edges.head(int(np.clip((edges["probability"] > _WORTH_SHOWING).sum(), _FEWEST_EDGES, MOST_EDGES)))
    width = width or DOUBLE_COLUMN
    letters = int(_LETTERS_AN_INCH * width)
    names = [_edge_lines(*pair, letters // 2) for pair in zip(shown["source"], shown["target"], strict=True)]
    title = wrapped(f"The {len(shown)} of {len(edges):,} edges likeliest to differ", letters)
    contexts = [wrapped(context, letters // 2) for context in (a, b)]
    text = literal([*shown["source"], *shown["target"], a, b, "→"])
    heights = np.array([0.08 + 0.12 * len(lines) for lines in names])  # inches
    figure = new_figure(width, 0.8 + 0.15 * (len(title) + max(map(len, contexts))) + heights.sum())
    figure.set_layout_engine("constrained", w_pad=0.08)  # a long name is wider in one format than in another
    weights, chances = figure.subplots(1, 2, sharey=True, width_ratios=(2, 1))
    rows = heights.cumsum() - heights / 2
    weights.axvline(0, color=GREY, linewidth=0.6)
    weights.hlines(rows, shown["weight_a"], shown["weight_b"], color=LIGHT_GREY, linewidth=2)
    marks = weights.plot(shown["weight_a"], rows, "o", color=GREEN, markersize=5)
    marks += weights.plot(shown["weight_b"], rows, "D", color=PURPLE, markersize=3)
    weights.set_yticks(rows, ["\n".join(lines) for lines in names], **text)
    weights.set(xlabel="Weight", ylim=(heights.sum(), 0))
    weights.locator_params("x", nbins=int(width))
    bars = chances.barh(rows, shown["probability"], height=0.12, color=GREY)
    chances.bar_label(bars, fmt=lambda chance: ">0.99" if chance > 0.99 else f"{chance:.2f}", padding=2, color=BLACK)
    chances.set(xlabel="Probability\nthat it differs", xlim=(0, 1), xticks=(0, 1))
    chances.tick_params(left=False)
    # Set afterwards, since a legend drops a label that begins with an underscore.
    legend = figure.legend(marks, ["-", "-"], loc="outside lower center", ncols=2)
    for label, lines in zip(legend.get_texts(), contexts, strict=True):
        label.set(text="\n".join(lines), **text)
    figure.suptitle("\n".join(title))
    return figure


def _edge_lines(source: str, target: str, length: int) -> list[str]:
    """On one line if it fits.

    >>> _edge_lines("MEK", "ERK", 12), _edge_lines("MEK1_pS217", "ERK", 12)
    (['MEK → ERK'], ['MEK1_pS217', '→ ERK'])
    """
    whole = wrapped(f"{source} → {target}", length)
    return whole if len(whole) == 1 else wrapped(source, length) + wrapped(f"→ {target}", length)
