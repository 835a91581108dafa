"""Each claim of the papers beside our value, with a verdict. The headline claims come first, beside their figures."""

import base64
import io
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from PIL import Image

from pipeline.job import run
from pipeline.pages import format_cell, write_page
from pipeline.results import Measurement
from pipeline.verdicts import Claim, judge

COLUMNS = ["study", "claim", "paper", "ours", "tolerance", "verdict", "note"]

Stated = Mapping[str, Mapping[str, Mapping[str, Claim]]]
"""Claims by study, output and name."""


def scorecard(
    measured: Sequence[str],
    figures: Sequence[str],
    table: str,
    page: str,
    notice: str,
    claims: Stated,
    titles: Mapping[str, str],
    missing: Mapping[str, Any],
    miniature: bool,
) -> None:
    values = {_output(path): _read_measurements(path) for path in measured}
    rows = list(judged(claims, values, missing["outputs"], complete=not miniature))
    text = pd.DataFrame(rows, columns=COLUMNS, dtype=object)
    text[["paper", "ours", "tolerance"]] = text[["paper", "ours", "tolerance"]].map(_as_text)
    text.to_csv(table, sep="\t", index=False)
    Path(notice).write_text(missing["advice"] and f"{missing['advice']}\n", encoding="utf-8")
    studies = {titles[study]: [row for row in rows if row["study"] == study] for study in dict.fromkeys(text["study"])}
    shown = {row["figure"] for row in rows if row.get("headline")}
    write_page(
        page,
        "scorecard.html",
        title="Scorecard",
        studies=studies,
        pictures={_output(path): _embedded(path) for path in figures if _output(path) in shown},
        missing=missing["advice"],
        miniature=miniature,
    )


def judged(
    claims: Stated, values: Mapping[str, Mapping[str, Measurement]], missing: Mapping[str, str], complete: bool
) -> Iterator[dict[str, Any]]:
    """A row for each claim. `values` are the measurements, and `missing` the reasons for none, by study/output."""
    for study, outputs in claims.items():
        for output, stated in outputs.items():
            name = f"{study}/{output}"
            found = values.get(name, {})
            needed = {key for key, claim in stated.items() if "not_testable" not in claim}
            needed |= {claim["control"] for claim in stated.values() if "control" in claim}
            if complete and name in values and (unmeasured := needed - found.keys()):
                raise ValueError(f"{name} does not measure its claims and controls {sorted(unmeasured)}.")
            for key, claim in stated.items():
                row = {"study": study} | judge(claim, found.get(key), found.get(claim.get("control", "")))
                row |= {"headline": claim.get("headline"), "figure": f"{study}/{claim.get('figure', output)}"}
                yield row | {"note": missing[name]} if row["verdict"] == "not built" and name in missing else row
    for name, reason in missing.items():
        study, _, output = name.partition("/")
        if output not in claims.get(study, {}):
            yield {"study": study, "headline": None} | judge({"claim": output, "note": reason}, None)


def _output(path: str) -> str:
    return f"{Path(path).parent.name}/{Path(path).stem}"


def _read_measurements(path: str) -> dict[str, Measurement]:
    return {name: Measurement(**fields) for name, fields in json.loads(Path(path).read_text(encoding="utf-8")).items()}


def _embedded(path: str) -> str:
    """The page must carry its pictures, since Snakemake's report holds it without the files beside it."""
    with Image.open(path) as picture:
        picture.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE).save(small := io.BytesIO(), "png")
    return f"data:image/png;base64,{base64.b64encode(small.getvalue()).decode()}"


def _as_text(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) and not math.isnan(value) else format_cell(value)


if __name__ == "__main__":
    run(scorecard, globals())
