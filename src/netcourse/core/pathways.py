"""What a pathway map, which also names unmeasured nodes, says about the edges between the measured ones."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.errors import InputError
from netcourse.core.wording import listed

if TYPE_CHECKING:
    import pandas as pd

_MOST_UNMEASURED = 3  # nodes on a path
_DISCOUNT = 0.5  # for each of them
_SOURCES_AT_ONCE = 128


class Pathways(NamedTuple):
    """A map reduced to the measured nodes. Every matrix has a row a target and a column a source.

    Attributes:
        support: An edge's score. A path has the product of its scores, halved for each unmeasured node. Paths of one
            length add up as far as one certain path would, and the length with the most support counts.
        sign: The sign that three quarters of that support agree on, or 0.
        given: The map's rows.
        used: Those that join two measured nodes, directly or as part of a path.
        through_unmeasured: Those of the used rows that name an unmeasured node.
    """

    support: Floats
    sign: Floats
    given: int = 0
    used: int = 0
    through_unmeasured: int = 0

    @classmethod
    def empty(cls, size: int) -> Pathways:
        return cls(np.zeros((size, size)), np.zeros((size, size)))

    @classmethod
    def of(cls, table: pd.DataFrame, nodes: Sequence[str]) -> Pathways:
        """From the columns `source`, `target` and perhaps `score` and `sign`. Names match in any case."""
        rows, size = _rows(table, nodes), len(nodes)
        if rows.empty:
            return cls.empty(size)
        rows = rows[(rows["score"] > 0) & (rows["source"] != rows["target"])]
        used = _on_a_path(rows["source"].to_numpy(), rows["target"].to_numpy(), size)
        rows = rows[used]
        support, sign = _follow(rows, size) if used.any() else cls.empty(size)[:2]
        if not support.any():
            raise InputError(
                f"None of the prior's {len(table):,} edges joins two of the measured nodes. The prior names "
                f"{listed(table['source'].astype(str).unique())}, and the data {listed(nodes)}. Use the same names."
            )
        unmeasured = rows[["source", "target"]].max(axis=1) >= size
        return cls(support, sign, len(table), len(rows), int(unmeasured.sum()))


def _rows(table: pd.DataFrame, nodes: Sequence[str]) -> pd.DataFrame:
    """The checked table with numbers for names: the measured nodes' positions, and higher ones for the others."""
    import pandas as pd

    if not isinstance(table, pd.DataFrame):
        raise InputError(f"The prior must be a DataFrame with a source and a target, not a {type(table).__name__}.")
    if not {"source", "target"} <= set(table) or table.columns.has_duplicates:
        raise InputError(f"The prior needs one column source and one target. It has: {listed(map(str, table))}.")
    names = pd.concat([table["source"], table["target"]]).astype("string").str.strip().fillna("")
    if (blank := np.flatnonzero(names == "")).size:
        raise InputError(f"Row {blank[0] % len(table) + 1} of the prior lacks a source or a target.")
    codes, spellings = pd.factorize(names)
    exact = {node: position for position, node in enumerate(nodes)}
    folded = {node.casefold(): position for node, position in exact.items()}
    numbers = [exact.get(name, folded.setdefault(name.casefold(), len(nodes) + len(folded))) for name in spellings]
    source, target = np.array(numbers, int)[codes].reshape(2, -1)
    score = _numbers(table, "score", 1.0, 0, "from 0 to 1")
    sign = np.sign(_numbers(table, "sign", 0.0, -1, "1, -1 or, if unknown, 0"))
    return pd.DataFrame({"source": source, "target": target, "score": score, "sign": sign})


def _numbers(table: pd.DataFrame, column: str, missing: float, lowest: float, expected: str) -> Floats:
    import pandas as pd

    if column not in table:
        return np.full(len(table), missing)
    given = table[column]
    numbers = np.where(given.isna(), missing, pd.to_numeric(given, errors="coerce").to_numpy(float, na_value=np.nan))
    if (bad := np.flatnonzero(~((numbers >= lowest) & (numbers <= 1)))).size:
        raise InputError(f"A {column} in the prior must be {expected}, but row {bad[0] + 1} has {given.iloc[bad[0]]}.")
    return numbers


def _on_a_path(source: Ints, target: Ints, size: int) -> Bools:
    """Which rows lie on a short enough path from a measured node to a measured node."""
    before, after = np.full((2, max(source.max(initial=size), target.max(initial=size)) + 1), np.inf)
    before[:size] = after[:size] = 0
    for _ in range(_MOST_UNMEASURED):
        np.minimum.at(before, target, before[source] + 1)
        np.minimum.at(after, source, after[target] + 1)
    return np.asarray(before[source] + after[target] <= _MOST_UNMEASURED)


def _follow(rows: pd.DataFrame, size: int) -> tuple[Floats, Floats]:
    """The support and the sign. A row that is listed again counts once, with its highest score."""
    from scipy.sparse import csr_array

    edges = rows.groupby(["target", "source"], as_index=False).agg(score=("score", "max"), sign=("sign", "sum"))
    places = edges[["target", "source"]].to_numpy().T
    shape = (max(places.max() + 1, size),) * 2
    scores = csr_array((edges["score"], places), shape)
    signed = csr_array((edges["score"] * np.sign(edges["sign"]), places), shape)
    support, sign = np.zeros((2, size, size))
    for start in range(0, size, _SOURCES_AT_ONCE):
        sources = slice(start, min(start + _SOURCES_AT_ONCE, size))
        total, net = scores[:, sources].toarray(), signed[:, sources].toarray()
        for unmeasured in range(_MOST_UNMEASURED + 1):
            found = np.minimum(total[:size], 1) * _DISCOUNT**unmeasured
            agreed = np.sign(net[:size]) * (np.abs(net[:size]) >= total[:size] / 2)
            sign[:, sources] = np.where(found > support[:, sources], agreed, sign[:, sources])
            support[:, sources] = np.maximum(found, support[:, sources])
            total[:size] = net[:size] = 0  # a path ends at the first measured node
            total, net = scores @ total, signed @ net
    np.fill_diagonal(support, 0)
    np.fill_diagonal(sign, 0)
    return support, sign
