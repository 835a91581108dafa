"""Files that hold the read counts of one sample: STAR's, HTSeq's, Salmon's, kallisto's, RSEM's and featureCounts'."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from netcourse.core.errors import InputError
from netcourse.io.parsing.finding import table_under
from netcourse.io.parsing.sheets import Sheet, texts
from netcourse.io.parsing.table import Table
from netcourse.io.parsing.vocabulary import UNCOUNTED

_ONE_SAMPLE = "read counts, a file for each sample"
_STRANDS = ["unstranded", "forward", "reverse"]
_STRANDED = 0.8
"""A library is stranded if one strand has this share of its reads."""


def headless(sheet: Sheet) -> list[Table]:
    """STAR's ReadsPerGene.out.tab and HTSeq's output, which have no headings."""
    first, last = texts(sheet.columns[0][:1])[0], texts(sheet.columns[0][-1:])[0]
    if first == "N_unmapped" and len(sheet.columns) == 4:
        return [replace(table_under(["gene", *_STRANDS], sheet, 0, "."), format=_ONE_SAMPLE)]
    if last in UNCOUNTED and len(sheet.columns) == 2:
        start = 0 if str(texts(sheet.columns[1][:1])[0]).isdigit() else 1
        return [replace(table_under(["gene", "count"], sheet, start, "."), format=_ONE_SAMPLE)]
    return []


def recast(table: Table) -> Table | None:
    """The genes and their counts alone."""
    if len(table.headings) > 8:
        return None
    if table.headings[:6] == ["Geneid", "Chr", "Start", "End", "Strand", "Length"] and len(table.headings) == 7:
        return replace(table.only([0, 6]), format=_ONE_SAMPLE)
    if table.find("TPM") is None or (counts := table.find("NumReads", "est_counts", "expected_count")) is None:
        return None
    return None if table.find("time", "sample") else replace(table.only([0, counts]), format=_ONE_SAMPLE)


def merged(books: list[list[Table]]) -> list[list[Table]]:
    """The files of single samples as one matrix, with their paths as headings."""
    singles = [book[0] for book in books if book[0].format == _ONE_SAMPLE]
    if not singles:
        return books
    strand, genes = _strand(singles), singles[0].labels(0)
    cells = []
    for table in singles:
        rows = {gene: row for row, gene in enumerate(table.labels(0))}
        if rows.keys() != set(genes):
            raise InputError(
                f"{table.origin} and {singles[0].origin} list different genes. Count all against one annotation."
            )
        aligned = table.part(np.array([rows[gene] for gene in genes]))
        aligned.numbers(column := strand if table.headings[1:] == _STRANDS else 1)
        cells.append(aligned.cells[column])
    steps = [Path(table.origin).parts for table in singles]
    shared = next((n for n, names in enumerate(zip(*steps, strict=False)) if len(set(names)) > 1), -1)
    matrix = replace(
        singles[0],
        headings=["gene", *("/".join(own[shared:]) for own in steps)],
        cells=[singles[0].cells[0], *cells],
        columns=["column 1", *(table.origin for table in singles)],
        above=[],
        quantity="read counts",
    )
    return [[matrix], *(book for book in books if book[0].format != _ONE_SAMPLE)]


def _strand(tables: list[Table]) -> int:
    """Which of STAR's three columns fits the libraries."""
    totals = np.zeros(2)
    for table in (table for table in tables if table.headings[1:] == _STRANDS):
        genes = [gene not in UNCOUNTED for gene in table.labels(0)]
        totals += [table.numbers(column)[genes].sum() for column in (2, 3)]
    column = 2 + int(totals.argmax()) if totals.max() > _STRANDED * totals.sum() else 1
    if totals.any():
        tables[0].notes.append(f"Read STAR's {_STRANDS[column - 1]} counts.")
    return column
