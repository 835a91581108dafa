"""Users' names as text in a figure: on short lines, measured, and in fonts that have their characters."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from rich.cells import cell_len, chop_cells

_MOST_LINES = 4
_BREAK = re.compile(r"(?<=[ |;-])(?! )|(?<=[^_]_)(?![_ ])|(?<=\))(?=[^\W_])|(?<=[^\W_])(?=\()")


def wrapped(name: str, length: int = 20) -> list[str]:
    """A name on up to four lines, broken between its parts. Past that, its middle is cut.

    A Chinese or Japanese character takes two places of the `length`.

    >>> wrapped("Clostridium difficile 630"), wrapped("ENSG00000141510_TP53_201"), wrapped("g__Blautia|s__wexlerae")
    (['Clostridium', 'difficile 630'], ['ENSG00000141510_', 'TP53_201'], ['g__Blautia|', 's__wexlerae'])
    """
    lines = [""]
    for part in _BREAK.split(" ".join(name.split())):
        for piece in [part] if cell_len(part.rstrip()) <= length else chop_cells(part, length):
            if cell_len(lines[-1] + piece.rstrip()) > length:
                lines.append("")
            lines[-1] += piece
    if len(lines) > _MOST_LINES:
        end = "".join(lines)[1 - length :]
        while cell_len(end) >= length:
            end = end[1:]
        lines = [*lines[: _MOST_LINES - 1], f"…{end}"]
    return [line.strip() for line in lines]


def literal(texts: Iterable[str]) -> dict[str, Any]:
    """Keywords of `matplotlib.text.Text` that show these texts as they are, whatever their script."""
    families = tuple(mpl.rcParams["font.family"])
    characters = frozenset(ord(character) for text in texts for character in text if character.isprintable())
    usual = font_manager.get_font(font_manager.findfont(FontProperties(family=list(families))))
    missing = frozenset(code for code in characters if not usual.get_char_index(code))
    return {"fontfamily": [*families, *_families_with(missing)], "parse_math": False, "usetex": False}


def text_width(text: str, families: list[str], size: float) -> float:
    """The width of a line, in the units of `size`."""
    with warnings.catch_warnings(action="ignore"):  # of missing characters, which `literal` has reported
        return text_to_path.get_text_width_height_descent(
            text, FontProperties(family=families, size=size), ismath=False
        )[0]


@cache
def _families_with(missing: frozenset[int]) -> tuple[str, ...]:
    """Installed fonts that between them have these characters; plain sans-serif ones first."""
    if not missing:
        return ()
    manager, families = font_manager.fontManager, []
    # Matplotlib keeps its list of fonts for ever, and so misses any that was installed after its first run.
    for path in sorted(set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}):
        with suppress(OSError, RuntimeError, NotImplementedError):
            manager.addfont(path)
    upright = {font.name for font in manager.ttflist if font.style == "normal" and font.weight == 400}
    for family in sorted(upright, key=lambda name: ("Sans" not in name, len(name), name)):
        if not family.startswith("Last Resort"):  # has a box for every character
            font = font_manager.get_font(font_manager.findfont(FontProperties(family=[family])))
            if found := {code for code in missing if font.get_char_index(code)}:
                families.append(family)
                if not (missing := missing - found):
                    return tuple(families)
    warnings.warn(
        f"No installed font has the characters {' '.join(map(chr, sorted(missing)[:10]))}, so a PDF or PNG shows boxes "
        "for them. Install a font that has them, such as Noto Sans CJK, or save as SVG.",
        stacklevel=3,
    )
    return tuple(families)
