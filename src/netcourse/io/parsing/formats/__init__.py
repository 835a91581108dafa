"""Other programs' files, each recast as tables in one of our own layouts."""

from netcourse.io.parsing.finding import find_table, upright
from netcourse.io.parsing.formats import counts, dlmra, geo, hpn, inferelator, maxquant, midas, petab, plates, prism
from netcourse.io.parsing.roles import Request
from netcourse.io.parsing.sheets import Sheet
from netcourse.io.parsing.table import Table

BY_CONDITION = (midas.NAME, hpn.NAME)
"""The formats in which each set of treatments is a course, and courses share their samples of time 0."""


def tables_on(sheet: Sheet, request: Request) -> list[Table]:
    """The table on a sheet, and for a series matrix its sample sheet too."""
    if tables := geo.tables(sheet, request) or counts.headless(sheet) or plates.tables(sheet):
        return tables
    return [recast(find_table(sheet, request.decimal, request.stated))]


def recast(table: Table) -> Table:
    """A table in one of our layouts, whichever program wrote it."""
    adapters = (midas, hpn, dlmra, maxquant, inferelator, counts, prism)
    table = upright(table)
    return next((found for adapter in adapters if (found := adapter.recast(table))), table)


def merged(books: list[list[Table]]) -> list[list[Table]]:
    """Each source's tables, with those that only make sense together joined into one."""
    return counts.merged(petab.merged(books))
