"""A fitted network as a figure for a paper."""

import textwrap
from collections.abc import Sequence
from typing import Any, override

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import Collection, PatchCollection, PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.legend_handler import HandlerLine2D
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch
from matplotlib.path import Path
from matplotlib.text import Text

from netcourse.core.arrays import Floats
from netcourse.core.network import Network
from netcourse.plots.labels import literal
from netcourse.plots.scene import FONT_SIZE, LINE_HEIGHT, LOOKS, Line, Scene, scene_of
from netcourse.plots.style import DOUBLE_COLUMN, GREY, PAGE_HEIGHT, SINGLE_COLUMN, new_figure

_LARGEST_NAMES = 8  # points
_SHRINKS_TO = 0.8  # of that size, to fit one column
_LINE_WIDTH, _RIM_WIDTH = 1.4, 0.8
_DOTTED, _DASHED = (0, (1, 2)), (0, (4, 2.5))
_MARKERS = {"activates": ">", "inhibits": "|", "regulates": "D", "linked": ""}
_ROUNDED = "round,pad=0,rounding_size=5"
_LEGEND_SIZE = 7


def plot_network(
    network: Network, ax: Axes | None = None, *, node: str | None = None, threshold: float | None = None
) -> Axes:
    """Draw the called edges and the linked pairs, into `ax` or a new pyplot figure.

    Args:
        node: Draw only this node's neighbourhood.
        threshold: Draw the edges with at least this score, in place of the called ones.
    """
    scene = scene_of(network, node=node, threshold=threshold).for_print()
    return diagram_figure(scene, pyplot=True).axes[0] if ax is None else draw_scene(ax, scene)


def diagram_figure(scene: Scene, width: float | None = None, pyplot: bool = False) -> Figure:
    """A figure `width` inches wide and as tall as the scene needs. By default it has one column, or two if it must."""
    across, down = np.subtract(*scene.bounds()[::-1]) * _LARGEST_NAMES / FONT_SIZE / 72
    width = width or (SINGLE_COLUMN if across * _SHRINKS_TO <= SINGLE_COLUMN else DOUBLE_COLUMN)
    figure = new_figure(width, 1, pyplot)
    ax = draw_scene(figure.add_subplot(), scene)
    legend = ax.get_legend()
    beneath = 0.15 + (legend.get_window_extent().height / figure.dpi if legend else 0)
    figure.set_figheight(min(down * min(width / across, 1) + beneath, PAGE_HEIGHT * max(width / DOUBLE_COLUMN, 1)))
    return figure


def draw_scene(ax: Axes, scene: Scene) -> Axes:
    """Draw a scene with its legend. Names and lines shrink with the Axes, so that a name always fits its box."""
    lines, boxes = scene.lines, scene.boxes
    strokes = PathCollection(
        [_path(line) for line in lines],
        facecolors="none",
        edgecolors=[LOOKS[line.kind].colour for line in lines],
        linestyles=[_dashes(line) for line in lines] or "-",
    )
    headed = [line for line in lines if LOOKS[line.kind].head]
    heads = PolyCollection(
        [_head(line) for line in headed], facecolors=[LOOKS[line.kind].colour for line in headed], linewidths=0
    )
    outlines = PatchCollection(
        [FancyBboxPatch(tuple(b.centre - b.size / 2), b.size[0], b.size[1], _ROUNDED) for b in boxes.values()],
        facecolors=["#FFE9B3" if node == scene.focus else "#F2F2F2" for node in boxes],
        edgecolors=GREY,
    )
    for collection in (strokes, heads, outlines):
        ax.add_collection(collection, autolim=False)
    style = literal(line for box in boxes.values() for line in box.lines)
    style |= {"ha": "center", "va": "center_baseline", "in_layout": False}
    names = [
        ax.text(box.centre[0], box.centre[1] + LINE_HEIGHT * (row - (len(box.lines) - 1) / 2), text, **style)
        for box in boxes.values()
        for row, text in enumerate(box.lines)
    ]
    ax.set_axis_off()
    scaler = _Scaler(ax, scene.bounds(), names, [(strokes, _LINE_WIDTH), (outlines, _RIM_WIDTH)])
    ax.add_artist(scaler)
    scaler.rescale()
    _add_legend(ax, scene)
    return ax


class _Scaler(Artist):
    """Fits the scene to its Axes before anything else is drawn, since only then is their size known."""

    zorder = -np.inf

    def __init__(
        self,
        ax: Axes,
        bounds: tuple[Floats, Floats],
        names: Sequence[Text],
        widths: Sequence[tuple[Collection, float]],
    ) -> None:
        super().__init__()
        self._ax, self._bounds, self._names, self._widths = ax, bounds, names, widths
        self.set_in_layout(False)

    def rescale(self) -> None:
        (low, high), room = self._bounds, np.array(self._ax.bbox.size) * 72 / self._ax.figure.dpi
        scale = min(*(room / (high - low)), _LARGEST_NAMES / FONT_SIZE)
        (left, top), (right, bottom) = ((low + high + side * room / scale) / 2 for side in (-1, 1))
        self._ax.set(xlim=(left, right), ylim=(bottom, top))
        for name in self._names:
            name.set_fontsize(FONT_SIZE * scale)
        for collection, width in self._widths:
            collection.set_linewidth(width * scale)

    @override
    def draw(self, renderer: RendererBase) -> None:
        self.rescale()


def _path(line: Line) -> Path:
    points = line.way[:-1] if LOOKS[line.kind].head else line.way
    codes = [Path.MOVETO, Path.LINETO, *[Path.CURVE4] * (len(line.way) - 3), Path.LINETO]
    return Path(points, codes[: len(points)])


def _dashes(line: Line) -> Any:
    return _DOTTED if line.kind == "linked" else "-" if line.called else _DASHED


def _head(line: Line) -> Floats:
    base, tip = line.way[-2:]
    x, y = (tip - base) / np.linalg.norm(tip - base)
    return np.asarray(base + np.array(LOOKS[line.kind].head) @ [[x, y], [-y, x]])


class _HeadAtTheEnd(HandlerLine2D):
    @override
    def create_artists(self, *arguments: Any, **options: Any) -> list[Artist]:
        (line,) = super().create_artists(*arguments, **options)
        line.update({"markevery": [-1]})
        return [line]


def _add_legend(ax: Axes, scene: Scene) -> None:
    kinds = {line.kind for line in scene.lines}
    entries: list[tuple[str, str, Any, str]] = [
        (look.meaning, look.colour, _DOTTED if kind == "linked" else "-", _MARKERS[kind])
        for kind, look in LOOKS.items()
        if kind in kinds
    ]
    if any(not line.called and line.kind != "linked" for line in scene.lines):
        entries.append(("not called", GREY, _DASHED, ""))
    handles = [
        Line2D([], [], label=label, color=colour, ls=dashes, lw=1, marker=marker, ms=4, mew=1)
        for label, colour, dashes, marker in entries
    ]
    letters = int(ax.bbox.width * 72 / ax.figure.dpi / (0.5 * _LEGEND_SIZE))
    fits_a_row = sum(len(entry[0]) + 9 for entry in entries) <= letters
    ax.legend(
        handles=handles,
        title=textwrap.fill(scene.omissions(), max(letters, 20)),
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=max(len(handles), 1) if fits_a_row else 2,
        handler_map={Line2D: _HeadAtTheEnd(numpoints=2, marker_pad=0)},
        frameon=False,
        fontsize=_LEGEND_SIZE,
        title_fontsize=_LEGEND_SIZE,
    )
