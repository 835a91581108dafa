"""The steps of `netcourse.read`: sheets, tables, layouts, grouping, scales and selection, in that order."""
