"""Tables 4-6 and S5 Table: DREAM3, IRMA and HeLa. `quoted` holds rows that the paper takes from other work."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd

from netcourse.evaluation.scores import score_network
from netcourse.methods._knockout_noise import knockout_network
from netcourse.models.dream3 import knockouts
from pipeline.claims import Claims
from pipeline.results import Measurement, Output, Results
from study_b.claims import finding, measured
from study_b.summaries import (
    BARTLETT,
    BROKEN_STICK,
    LEADERS,
    PROJECTIONS,
    SCORES,
    TSNI,
    TUNINGS,
    medians,
    side_by_side,
    tuned,
    where,
)

Quoted = Sequence[Mapping[str, Any]]

_NOISE_MODEL = "Yip's noise model (knockouts)"
_SHORT = {BROKEN_STICK: "broken_stick", BARTLETT: "bartlett", TSNI: "tsni", _NOISE_MODEL: "noise_model"}


def dream3(results: Results, quoted: Quoted, fixed_sd: float) -> Output:
    """Table 4: medians over each network's four courses. The paper's values are set against those of fixed settings."""
    scores, others = tuned(results), pd.DataFrame(quoted)
    fixed = _noise_model(results, fixed_sd).assign(tuning="fixed")
    estimated = _noise_model(results).assign(method="The same, with its sd estimated")
    names = {score: f"fixed {name}" for score, name in SCORES.items()} | {"f_all_pairs": "all-pairs F"}
    rows = pd.concat([fixed, estimated])[["network", "true_edges", "method", *names]].rename(columns=names)
    ours = side_by_side(scores, ["network", "true_edges", "method"], tunings=["fixed", *TUNINGS])
    table = pd.concat([ours, rows, others])
    table["true_edges"] = table.groupby("network")["true_edges"].transform("first").astype(int)
    judged = pd.concat([where(scores, tuning="fixed"), fixed.assign(pairs=scores["pairs"].iloc[0])], ignore_index=True)
    claims = measured(partial(_dream3_claims, yip_ode=others.set_index("network")["quoted F"]), judged)
    return Output(table.sort_values("network", kind="stable").rename(columns={"true_edges": "edges"}), claims=claims)


def _dream3_claims(scores: pd.DataFrame, yip_ode: pd.Series[float]) -> Claims:
    """The paper's data is ours, so these values have no sampling error."""
    claims = {
        f"{network}_{_SHORT[str(method)]}": Measurement(
            own["f"].median(),
            note=f"It makes {own['predicted'].median():.0f} calls. All pairs give {own['f_all_pairs'].median():.2f}.",
        )
        for (network, method), own in scores.groupby(["network", "method"])
    }
    f, edges = medians(scores, "network"), scores.groupby("network")["true_edges"].first()
    over_ode, over_ours = f[LEADERS].min(axis=1) - yip_ode, f[_NOISE_MODEL] - f[LEADERS].max(axis=1)
    rising = f[PROJECTIONS].apply(lambda own: own.corr(edges) if own.std() else 0.0)
    return claims | {
        "beat_yip_ode": finding((over_ode > 0).all(), "The least lead in F", over_ode),
        "knockouts_win": finding((over_ours[edges <= 15] > 0).all(), "Its lead in F", over_ours),
        "denser_is_easier": finding((rising > 0.8).all(), "Correlation of F with the number of edges", rising),
    }


def _noise_model(results: Results, sd: float | None = None) -> pd.DataFrame:
    rows = []
    for key, truth in results.truths("dream3"):
        network = knockout_network(truth.names, *knockouts(results.inputs["folder"], key["network"]), sd)
        rows.append({"network": key["network"], "method": _NOISE_MODEL, **score_network(network, truth)})
    return pd.DataFrame(rows)


def comparable(results: Results, network: str) -> Output:
    """S5 Table."""
    sources = {"NetSim": tuned(results, "simulated"), f"DREAM3 {network}": tuned(results, network=network)}
    scores = pd.concat(sources, names=["data"]).reset_index(level=0).reset_index(drop=True)
    claims = measured(_comparable_claims, where(scores, tuning="oracle"))
    return Output(_with_and_without_self_edges(scores, ["data", "method"]), claims=claims)


def _comparable_claims(oracle: pd.DataFrame) -> Claims:
    simulated, public = (rows.groupby("method")["f"] for _, rows in oracle.groupby("data", sort=False))
    gap = public.median() - simulated.median()
    return {"alike": finding((gap.abs() <= 2 * simulated.std()).all(), "F on DREAM3 less F on NetSim", gap)}


def irma(results: Results, quoted: Quoted) -> Output:
    """Table 5."""
    scores = tuned(results)
    table = pd.concat([_with_and_without_self_edges(scores, ["shift", "method"]), pd.DataFrame(quoted)])
    claims = measured(_irma_claims, where(scores, tuning="oracle"))
    return Output(table.sort_values("shift", ascending=False, kind="stable"), claims=claims)


def _irma_claims(oracle: pd.DataFrame) -> Claims:
    claims = {
        f"{row['shift']}_{_SHORT[row['method']]}{suffix}": Measurement(
            row[f"f{suffix}"],
            note=f"Calling all pairs gives {row[f'f_all_pairs{suffix}']:.2f}.",
            margin=step_of_one_call(row[f"f{suffix}"], row["correct"], row["true_edges"]),
        )
        for _, row in oracle.iterrows()
        for suffix in ("", "_with_self")
    }
    f = medians(oracle, "shift")
    ppv = medians(oracle.assign(excess=oracle["ppv"] - oracle["true_edges"] / oracle["pairs"]), "shift", "excess")
    least = pd.concat([ppv.loc["switch-on"], ppv.loc["switch-off"].drop(TSNI)]).groupby("method").min()
    on, off = f.loc["switch-on"], f.loc["switch-off"]
    return claims | {
        "best_on": finding(on[TSNI] > on.drop(TSNI).max(), "F", on),
        "best_off": finding(off[BARTLETT] > off.drop(BARTLETT).max(), "F", off),
        "above_random": finding((least > 1e-9).all(), "The least PPV above random", least),
    }


def step_of_one_call(f: float, correct: float, edges: float) -> float:
    """The most that F moves with one call more or less. That is a true one lost, or gained if there is none to lose.

    >>> round(step_of_one_call(2 * 4 / (8 + 6), correct=4, edges=6), 3), round(8 / 14 - 6 / 13, 3)
    (0.11, 0.11)
    """
    return (2 - f) / (2 * correct / f - 1) if correct else 2 / (edges + 1)


def hela(results: Results, quoted: Quoted) -> Output:
    """Table 6."""
    scores = tuned(results, method=LEADERS)
    scores["reference"] = f"Stand-in of {scores['true_edges'].iloc[0]} edges"
    table = pd.concat([side_by_side(scores, ["reference", "method"]), pd.DataFrame(quoted)])
    return Output(table, claims=measured(_hela_claims, where(scores, tuning="oracle")))


def _hela_claims(oracle: pd.DataFrame) -> Claims:
    f = oracle.set_index("method")["f"]
    f["all pairs"] = oracle["f_all_pairs"].iloc[0]
    return {"projection_leads": finding(f[PROJECTIONS].min() > f[TSNI], "F", f)}


def _with_and_without_self_edges(scores: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    parts = {"left out": side_by_side(scores, by), "scored": side_by_side(scores, by, suffix="_with_self")}
    return pd.concat(parts, names=["self-edges"]).reset_index(level=0).set_index(list(by)).reset_index()
