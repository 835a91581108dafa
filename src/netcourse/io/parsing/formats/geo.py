"""GEO's series matrix: lines that describe the samples, above a table of probes by samples."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from netcourse.core.errors import InputError
from netcourse.io.parsing import names
from netcourse.io.parsing.finding import table_under
from netcourse.io.parsing.roles import Request
from netcourse.io.parsing.sheets import Sheet, text_column, texts
from netcourse.io.parsing.table import Table, label
from netcourse.io.parsing.vocabulary import role_of

SAMPLE_LINES = "the description of a GEO series"
_LINES_SEARCHED = 2000


def tables(sheet: Sheet, request: Request) -> list[Table]:
    """The matrix, and a sample sheet from the samples' characteristics, or else from their titles."""
    first = texts(sheet.columns[0][:_LINES_SEARCHED])
    if "!series_matrix_table_begin" not in first:
        return []
    top = first.index("!series_matrix_table_begin") + 1
    if top + 1 >= len(sheet.numbers) or first[top + 1 : top + 2] == ["!series_matrix_table_end"]:
        raise InputError(f"{sheet.origin} holds no values, as is usual for RNA-seq. Give the series' table of counts.")
    *above, headings = (list(filter(None, row[:1])) + list(map(label, row[1:])) for row in sheet.rows(slice(top + 1)))
    samples = list(filter(None, headings[1:]))
    columns: dict[str, list[str]] = defaultdict(lambda: [""] * len(samples))
    for row in (row for row in above if row and row[0].startswith("!Sample_characteristics")):
        for position, cell in enumerate(row[1 : len(samples) + 1]):
            heading, colon, value = cell.partition(":")
            if cell:
                columns[heading.strip() if colon else "characteristic"][position] = value.strip() if colon else cell
    timed = any((request.role(heading) or role_of(heading)) == "time" for heading in columns)
    varying = {name: own for name, own in columns.items() if len(set(own)) > 1 or request.role(name)}
    lines = {row[0]: row[1 : len(samples) + 1] for row in above if row}
    titles = lines.get("!Sample_title", [])
    for described in () if timed else (titles, lines.get("!Sample_source_name_ch1", [])):
        if len(named := names.designs(described)) == len(samples):
            titles, varying["time"] = described, [names.time_text(own.time) for own in named.values()]
            break
    varying = {"accession": samples, "title": titles or samples} | varying
    design = Table(
        f"{sheet.origin} (its !Sample lines)",
        sheet.name,
        list(varying),
        list(map(text_column, varying.values())),
        np.arange(1, len(samples) + 1),
        "sample",
        ["characteristic"] * len(varying),
        known={0: "ignore", 1: "sample"},
        format=SAMPLE_LINES,
    )
    return [
        replace(table_under(headings, sheet, top + 1, request.decimal or "."), format="a GEO series matrix"),
        design,
    ]
