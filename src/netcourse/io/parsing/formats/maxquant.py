"""MaxQuant's proteinGroups.txt."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netcourse.io.parsing.sheets import Column
from netcourse.io.parsing.table import Table

_QUANTITIES = ("LFQ intensity ", "Reporter intensity corrected ", "Intensity ", "iBAQ ")
_FLAGS = ("Reverse", "Potential contaminant", "Contaminant", "Only identified by site")


def recast(table: Table) -> Table | None:
    """Genes by samples, from the best quantity that it has. 0 is missing, and decoys and contaminants are left out."""
    proteins = table.find("Majority protein IDs", "Protein IDs", "Protein ID") if len(table.headings) < 5000 else None
    if proteins is None:
        return None
    for quantity in _QUANTITIES:
        prefix = re.compile(quantity.replace(" ", "[ ._]"), re.IGNORECASE)
        if samples := {c: h[match.end() :] for c, h in enumerate(table.headings) if (match := prefix.match(h))}:
            break
    else:
        return None
    identifiers = [own.split(";")[0] for own in table.labels(proteins)]
    false = np.array([name.startswith(("REV__", "CON__")) for name in identifiers])
    for column in (column for flag in _FLAGS if (column := table.find(flag)) is not None):
        false |= table.labels(column) == "+"
    genes = table.find("Gene names", "Gene name", "Genes")
    names = identifiers if genes is None else [own.split(";")[0] for own in table.labels(genes)]
    uses = Counter(name for name, dropped in zip(names, false, strict=True) if not dropped)
    # Isoforms share a gene.
    nodes = [
        name if name and uses[name] == 1 else f"{name} {own}".strip()
        for name, own in zip(names, identifiers, strict=True)
    ]
    matrix = table.only(list(samples))
    matrix = replace(matrix, headings=list(samples.values()), cells=list(map(_without_zeros, matrix.cells)))
    table.notes.append(
        f"Read the {quantity}columns, with 0 as missing, and left out {false.sum():,} decoys and contaminants."
    )
    matrix = matrix.adding("gene", nodes, "node").only([len(samples), *range(len(samples))])
    return replace(matrix.part(np.flatnonzero(~false)), format="MaxQuant's", quantity="LFQ")


def _without_zeros(column: Column) -> Column:
    if pa.types.is_string(column.type):
        return pc.if_else(pc.match_substring_regex(column, r"^0([.,]0*)?$"), "", column)
    return pc.if_else(pc.equal(column, 0), None, column)
