"""Tables 4-6 and S5 Table: DREAM3, IRMA and HeLa. `quoted` holds rows that the paper takes from other work."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from netcourse.evaluation.scores import score_network
from netcourse.methods._knockout_noise import knockout_network
from netcourse.models.dream3 import knockouts
from pipeline.results import Measurement, Output, Results
from study_b.summaries import (
    BARTLETT,
    BROKEN_STICK,
    LEADERS,
    PROJECTIONS,
    SCORES,
    TSNI,
    finding,
    medians,
    side_by_side,
    tuned,
    where,
)

Quoted = Sequence[Mapping[str, Any]]

_NOISE_MODEL = "Yip's noise model (knockouts)"
_SHORT = {BROKEN_STICK: "broken_stick", BARTLETT: "bartlett", TSNI: "tsni", _NOISE_MODEL: "noise_model"}


def dream3(results: Results, quoted: Quoted, fixed_sd: float) -> Output:
    """Table 4: medians over each network's four courses. The noise model is not tuned, so it stands under held-out."""
    scores, noise_model, others = tuned(results), _noise_model(results), pd.DataFrame(quoted)
    names = {score: f"held-out {name}" for score, name in SCORES.items()} | {"f_all_pairs": "all-pairs F"}
    fixed = _noise_model(results, fixed_sd).assign(method=f"The same, with the sd fixed at {fixed_sd}")
    rows = pd.concat([noise_model, fixed])[["network", "true_edges", "method", *names]].rename(columns=names)
    table = pd.concat([side_by_side(scores, ["network", "true_edges", "method"]), rows, others])
    table["true_edges"] = table.groupby("network")["true_edges"].transform("first")
    oracle = where(scores, tuning="oracle")
    f, knockout = medians(oracle, "network"), noise_model.set_index("network")
    claims = {
        f"{network}_{_SHORT[str(method)]}": Measurement(
            own["f"].median(), note=f"Calling all pairs gives {own['f_all_pairs'].median():.2f}."
        )
        for (network, method), own in pd.concat([oracle, noise_model]).groupby(["network", "method"])
    }
    over_ode, over_ours = f.min(axis=1) - others.set_index("network")["quoted F"], knockout["f"] - f.max(axis=1)
    rising = f[PROJECTIONS].corrwith(knockout["true_edges"])
    claims |= {
        "beat_yip_ode": finding((over_ode > 0).all(), "The least lead in F", over_ode),
        "knockouts_win": finding((over_ours[knockout["true_edges"] <= 15] > 0).all(), "Its lead in F", over_ours),
        "denser_is_easier": finding((rising > 0.8).all(), "Correlation of F with the number of edges", rising),
    }
    return Output(table.sort_values("network", kind="stable").rename(columns={"true_edges": "edges"}), claims=claims)


def _noise_model(results: Results, sd: float | None = None) -> pd.DataFrame:
    rows = []
    for key, truth in results.truths("dream3"):
        network = knockout_network(truth.names, *knockouts(results.inputs["folder"], key["network"]), sd)
        rows.append({"network": key["network"], "method": _NOISE_MODEL, **score_network(network, truth)})
    return pd.DataFrame(rows)


def comparable(results: Results, network: str) -> Output:
    """S5 Table."""
    sources = {"NetSim": tuned(results, "simulated"), f"DREAM3 {network}": tuned(results, network=network)}
    scores = pd.concat(sources, names=["data"]).reset_index(level=0)
    simulated, public = (where(table, tuning="oracle").groupby("method")["f"] for table in sources.values())
    gap, error = public.median() - simulated.median(), simulated.std()
    claims = {"alike": finding((gap.abs() < 2 * error).all(), "F on DREAM3 less F on NetSim", gap)}
    return Output(_with_and_without_self_edges(scores, ["data", "method"]), claims=claims)


def irma(results: Results, quoted: Quoted) -> Output:
    """Table 5."""
    scores = tuned(results)
    oracle = where(scores, tuning="oracle")
    claims = {
        f"{row['shift']}_{_SHORT[row['method']]}{suffix}": Measurement(
            row[f"f{suffix}"], note=f"Calling all pairs gives {row[f'f_all_pairs{suffix}']:.2f}."
        )
        for _, row in oracle.iterrows()
        for suffix in ("", "_with_self")
    }
    f, chance = medians(oracle, "shift"), oracle["f_all_pairs"] / (2 - oracle["f_all_pairs"])
    ppv = medians(oracle.assign(excess=oracle["ppv"] - chance), "shift", "excess")
    least = pd.concat([ppv.loc["switch-on"], ppv.loc["switch-off"].drop(TSNI)]).groupby("method").min()
    claims |= {
        "best_on": finding(f.loc["switch-on"].idxmax() == TSNI, "F", f.loc["switch-on"]),
        "best_off": finding(f.loc["switch-off"].idxmax() == BARTLETT, "F", f.loc["switch-off"]),
        "above_random": finding((least > 0).all(), "The least PPV above random", least),
    }
    table = pd.concat([_with_and_without_self_edges(scores, ["shift", "method"]), pd.DataFrame(quoted)])
    return Output(table.sort_values("shift", ascending=False, kind="stable"), claims=claims)


def hela(results: Results, quoted: Quoted) -> Output:
    """Table 6."""
    scores = tuned(results, method=LEADERS)
    f = where(scores, tuning="oracle").set_index("method")["f"]
    scores["reference"] = f"Stand-in of {scores['true_edges'].iloc[0]} edges"
    table = pd.concat([side_by_side(scores, ["reference", "method"]), pd.DataFrame(quoted)])
    f["all pairs"] = scores["f_all_pairs"].iloc[0]
    return Output(table, claims={"projection_leads": finding(f[PROJECTIONS].min() > f[TSNI], "F", f)})


def _with_and_without_self_edges(scores: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    parts = {"left out": side_by_side(scores, by), "scored": side_by_side(scores, by, suffix="_with_self")}
    return pd.concat(parts, names=["self-edges"]).reset_index(level=0).set_index(list(by)).reset_index()
