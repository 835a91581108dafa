"""The one look of every figure."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, override

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, YELLOW, BLACK = "#CC79A7", "#56B4E9", "#F0E442", "#000000"
GREY, LIGHT_GREY = "#7F7F7F", "#DDDDDD"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, BLACK, GREY)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
ACTIVATING, INHIBITING = BLUE, VERMILION

PAGE_WIDTH = 7.1
"""A journal's two columns, in inches."""
SINGLE_COLUMN, DOUBLE_COLUMN, PAGE_HEIGHT = 89 / 25.4, 183 / 25.4, 230 / 25.4
"""The sizes of users' figures, in inches."""

_EDITABLE_TEXT: dict[Any, Any] = {"pdf.fonttype": 42, "ps.fonttype": 42, "svg.fonttype": "none"}
_SETTINGS: dict[Any, Any] = {
    "axes.prop_cycle": f"cycler(color={list(PALETTE)})",
    "axes.labelsize": 8,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 8,
    "errorbar.capsize": 2,
    "figure.titlesize": 9,
    "figure.labelsize": 8,
    "font.size": 7,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
}


@contextmanager
def styled() -> Iterator[None]:
    """Draw and save figures inside this, so that a user's own Matplotlib settings are left alone."""
    with mpl.rc_context(_SETTINGS):
        yield


def page(height: float, width: float = PAGE_WIDTH) -> Figure:
    """An empty figure, sized in inches, that lays itself out."""
    return Figure(figsize=(width, height), layout="constrained")


class EditableFigure(Figure):
    """Keeps its text as text in a PDF or SVG file, whatever the user's Matplotlib settings."""

    @override
    def savefig(self, *arguments: Any, **options: Any) -> None:
        with mpl.rc_context(_EDITABLE_TEXT), warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from")  # `literal` names them all at once
            super().savefig(*arguments, **options)


def new_figure(width: float, height: float, pyplot: bool = False) -> Figure:
    """An empty `EditableFigure`, sized in inches. If it belongs to `pyplot`, a notebook or `plt.show` shows it."""
    if not pyplot:
        return EditableFigure(figsize=(width, height), layout="constrained")
    import matplotlib.pyplot as plt

    return plt.figure(figsize=(width, height), layout="constrained", FigureClass=EditableFigure)


def letter(ax: Axes, panel: str, title: str = "") -> None:
    """Give a panel its letter at the top left, and its title after it."""
    ax.set_title(rf"$\mathbf{{{panel}}}$  {title}", loc="left")
