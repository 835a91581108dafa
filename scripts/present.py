"""Stage 7: build one figure or table, and note the values that it gives the scorecard."""

import json
import pkgutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pipeline.job import run
from pipeline.pages import write_table_page
from pipeline.results import Output, Results


def present(
    function: str,
    options: Mapping[str, Any],
    sources: Mapping[str, Any],
    heading: Mapping[str, str],
    table: str,
    measured: str,
    pictures: Sequence[str] = (),
    page: str | None = None,
    **_inputs: Any,
) -> None:
    build, results = pkgutil.resolve_name(function), Results(**sources)
    output: Output = _draw(build, results, options, pictures) if pictures else build(results, **options)
    output.table.to_csv(table, sep="\t", index=False, float_format="%.8g")
    if page:
        write_table_page(page, heading["title"], heading["caption"], output.table)
    claims = {name: measurement._asdict() for name, measurement in output.claims.items()}
    Path(measured).write_text(json.dumps(claims, indent=1, default=lambda scalar: scalar.item()), encoding="utf-8")


def _draw(build: Any, results: Results, options: Mapping[str, Any], pictures: Sequence[str]) -> Output:
    from netcourse.plots.style import styled

    with styled():
        output: Output = build(results, **options)
        if output.figure is None:
            raise ValueError(f"{build.__module__} gave no figure. Set `kind: table` for it in config.")
        for path in pictures:
            output.figure.savefig(path, metadata={"CreationDate": None} if path.endswith(".pdf") else None)
            output.figure.set_layout_engine("none")  # laying out takes longer than drawing, and once is enough
    return output


if __name__ == "__main__":
    run(present, globals())
