"""Each claim of the papers beside our value, with a verdict."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from pipeline.job import run
from pipeline.pages import format_cell, write_page
from pipeline.results import Measurement

# The paper's sample and ours are independent, so 95 % of differences lie within 1.96 √2 standard errors.
STANDARD_ERRORS = 2.8
COLUMNS = ["study", "claim", "paper", "ours", "tolerance", "verdict", "note"]


def judge(claim: Mapping[str, Any], measurement: Measurement | None) -> dict[str, Any]:
    """One row of the scorecard, but for its study."""
    row = {"claim": claim["claim"], "paper": claim.get("paper"), "ours": None, "tolerance": None}
    notes = [claim.get("not_testable"), measurement.note if measurement else None, claim.get("note")]
    if "not_testable" in claim:
        verdict = "not testable"
    elif measurement is None:
        verdict = "not built"
    elif isinstance(claim["paper"], bool | str):
        row["ours"] = measurement.value
        verdict = "agrees" if measurement.value == claim["paper"] else "differs"
    else:
        row["ours"] = float(measurement.value)
        row["tolerance"] = max(claim.get("rounding", 0.0), STANDARD_ERRORS * (measurement.standard_error or 0))
        verdict = _compare(row["ours"] - claim["paper"], row["tolerance"], claim.get("bound"))
    if bound := claim.get("bound"):
        row["paper"] = f"{'≥' if bound == 'at_least' else '≤'} {claim['paper']}"
    if verdict == "differs":
        notes.append(claim.get("if_differs"))
    return row | {"verdict": verdict, "note": " ".join(filter(None, notes))}


def _compare(difference: float, tolerance: float, bound: str | None) -> str:
    if math.isnan(difference):
        return "not testable"
    excess = {"at_least": -difference, "at_most": difference, None: abs(difference)}[bound]
    return "agrees" if excess <= tolerance or math.isclose(excess, tolerance, abs_tol=1e-12) else "differs"


def scorecard(
    measured: Sequence[str],
    table: str,
    page: str,
    notice: str,
    claims: Mapping[str, Mapping[str, Mapping[str, Any]]],
    titles: Mapping[str, str],
    missing: Mapping[str, Any],
    miniature: bool,
) -> None:
    values = {
        f"{path.parent.name}/{path.stem}": json.loads(path.read_text(encoding="utf-8")) for path in map(Path, measured)
    }
    rows = list(_rows(claims, values, missing["outputs"], complete=not miniature))
    text = pd.DataFrame(rows, columns=COLUMNS, dtype=object)
    text[["paper", "ours", "tolerance"]] = text[["paper", "ours", "tolerance"]].map(_as_text)
    text.to_csv(table, sep="\t", index=False)
    Path(notice).write_text(missing["advice"] and f"{missing['advice']}\n", encoding="utf-8")
    studies = {titles[study]: [row for row in rows if row["study"] == study] for study in dict.fromkeys(text["study"])}
    write_page(
        page, "scorecard.html", title="Scorecard", studies=studies, missing=missing["advice"], miniature=miniature
    )


def _rows(
    claims: Mapping[str, Mapping[str, Mapping[str, Any]]],
    values: Mapping[str, Mapping[str, Any]],
    missing: Mapping[str, str],
    complete: bool,
) -> Iterator[dict[str, Any]]:
    for study, outputs in claims.items():
        for output, stated in outputs.items():
            name = f"{study}/{output}"
            found = {claim: Measurement(**fields) for claim, fields in values.get(name, {}).items()}
            testable = {claim for claim in stated if "not_testable" not in stated[claim]}
            if complete and name in values and (unmeasured := testable - found.keys()):
                raise ValueError(f"{name} does not measure its claims {sorted(unmeasured)}.")
            for claim in stated:
                row = {"study": study} | judge(stated[claim], found.get(claim))
                yield row | {"note": missing[name]} if row["verdict"] == "not built" and name in missing else row
    for name, reason in missing.items():
        study, _, output = name.partition("/")
        if output not in claims.get(study, {}):
            yield {"study": study} | judge({"claim": output, "note": reason}, None)


def _as_text(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) and not math.isnan(value) else format_cell(value)


if __name__ == "__main__":
    run(scorecard, globals())
