"""S2-S4 Tables, and the repeated courses of one network that the paper does not show."""

import pandas as pd

from pipeline.results import Measurement, Output, Results
from study_b.summaries import (
    ARACNE,
    LABEL,
    LEADERS,
    PROJECTIONS,
    STEPWISE,
    TSNI,
    finding,
    first_network,
    median_and_mean,
    median_over_networks,
    medians,
    side_by_side,
    tuned,
    where,
)


def single_courses(results: Results) -> Output:
    """S2 Table, with the areas under the curves, which need no threshold. Stepwise is ranked at p = 0.05."""
    scores, fits, by = tuned(results), results.scores("single"), ["noise", "points", "method"]
    untuned = fits[fits["p_enter"].fillna(0.05) == 0.05].assign(method=fits["method"].map(LABEL))
    names = {"aupr": "AUPR", "aupr_chance": "chance AUPR", "auroc": "AUROC"}
    areas = {how: untuned.groupby(by)[list(names)].agg(how).rename(columns=names) for how in ("median", "mean")}
    table = median_and_mean(scores.sort_values(by[:2], kind="stable"), by)
    table = table.merge(pd.concat(areas, names=["statistic"]).reset_index())
    return Output(table, claims=_single_claims(where(scores, tuning="oracle"), where(untuned, method=STEPWISE)))


def _single_claims(oracle: pd.DataFrame, untuned_stepwise: pd.DataFrame) -> dict[str, Measurement]:
    exact, noisy = oracle[oracle["noise"] == 0], oracle[oracle["noise"] > 0]
    f, f_noisy, calls = (
        table.groupby("method")[score].median() for table, score in ((exact, "f"), (noisy, "f"), (oracle, "predicted"))
    )
    projections, loss = where(oracle, method=PROJECTIONS), f - f_noisy
    plain = untuned_stepwise.groupby("noise")[["f", "recall"]].median()
    gain = f_noisy[STEPWISE] - plain["f"].iloc[-1]
    chance = f"Calling all pairs gives {oracle['f_all_pairs'].median():.2f}."
    at_default = f"At p = 0.05, noise takes its F from {plain['f'].iloc[0]:.2f} to {plain['f'].iloc[-1]:.2f}."
    hit = finding(loss.idxmax() == STEPWISE, "F lost to noise", loss)
    return {
        "edges": median_over_networks(oracle, "true_edges"),
        "lowest_f": median_over_networks(where(exact, method=f.idxmin()), note=f"{f.idxmin()}. {chance}"),
        "highest_f": median_over_networks(where(exact, method=f.idxmax()), note=f"{f.idxmax()}. {chance}"),
        "noisy_f": median_over_networks(where(noisy, method=f_noisy.idxmax()), note=f"{f_noisy.idxmax()}. {chance}"),
        "projection_recall": median_over_networks(projections, "recall"),
        "projection_calls": median_over_networks(
            projections.assign(calls=projections["predicted"] / projections["correct"].clip(lower=1)), "calls"
        ),
        "stepwise_recall": median_over_networks(
            where(noisy, method=STEPWISE), "recall", f"At p = 0.05 it is {plain['recall'].iloc[-1]:.2f}."
        ),
        "stepwise_least_robust": hit._replace(note=f"{hit.note} {at_default}"),
        "aracne_ppv": median_over_networks(where(oracle, method=ARACNE), "ppv"),
        "aracne_sparsest": finding(calls.idxmin() == ARACNE, "Median calls", calls),
        "aracne_lowest": finding(f.idxmin() == ARACNE, "Median F", f),
        "tuning_matters": Measurement(gain > 0.05, note=f"Tuning adds {gain:.2f} to the F of stepwise. {chance}"),
    }


def repeated_courses(results: Results) -> Output:
    """Single courses of one network."""
    scores, by = tuned(results, courses=1), ["noise", "points", "method"]
    oracle, varied = where(scores, tuning="oracle", replicate=0), tuned(results, "varied", tuning="oracle")
    f, f_varied = (table.groupby("method")["f"].median() for table in (oracle, varied))
    leader = oracle.groupby(by)["f"].median().nlargest(1).reset_index()[by]
    best = where(scores, tuning="oracle").merge(leader)
    claims = {
        "best_f": first_network(best, note=f"Calling all pairs gives {oracle['f_all_pairs'].median():.2f}."),
        "denser_is_easier": finding((f > f_varied).all(), "Gain in median F", f - f_varied),
        "same_trends": finding(f.corr(f_varied) > 0.8, "Median F", f),
    }
    return Output(side_by_side(where(scores, replicate=0).sort_values(by[:2], kind="stable"), by), claims=claims)


def scaling(results: Results) -> Output:
    """S3 Table."""
    scores = tuned(results)
    shown = where(scores, replicate=0).sort_values("nodes", kind="stable")
    f, recall = (medians(where(shown, tuning="oracle"), "nodes", score) for score in ("f", "recall"))
    lead = (f[LEADERS].min(axis=1) - f[[STEPWISE, ARACNE]].max(axis=1)).loc[:15]
    spread, kept = (f.max(axis=1) - f.min(axis=1)).loc[20:], recall.iloc[-1] / recall.loc[10]
    largest = where(scores, tuning="oracle", nodes=f.index[-1], method=f.iloc[-1].idxmax())
    claims = {
        "falls_with_size": finding((f.iloc[-1] < f.iloc[0]).all(), "Mean F by nodes", f.mean(axis=1)),
        "smallest_f": first_network(where(scores, tuning="oracle", nodes=f.index[0], method=LEADERS)),
        "largest_f": first_network(largest),
        "leaders_lead": finding((lead > 0).all(), "The worst of the three less the better of the two, by nodes", lead),
        "alike_when_large": finding((spread < 0.06).all(), "Range of F over methods, by nodes", spread),
        "recall_is_kept": finding(
            kept[LEADERS].min() > kept[[STEPWISE, ARACNE]].max(),
            "Recall at the largest size over that at 10 nodes",
            kept,
        ),
    }
    return Output(
        median_and_mean(shown.rename(columns={"true_edges": "edges"}), ["nodes", "edges", "method"]), claims=claims
    )


def consensus(results: Results, points: int, noise: float) -> Output:
    """S4 Table. The paper leaves stepwise out of it, and so do the claims."""
    scores = tuned(results, points=points, noise=noise, replicate=0)
    oracle = where(scores, tuning="oracle", method=[*LEADERS, ARACNE])
    f = medians(oracle, "courses")
    gain, grouped = f.iloc[-1] - f.iloc[0], f.iloc[1:].mean()
    voting = oracle[oracle["courses"] > 1]
    quorum = (voting["votes"] / voting["courses"]).groupby(voting["method"]).median()
    claims = {
        "voting_helps": finding((gain > 0).all(), "Gain in F from 1 to 20 courses", gain),
        "tsni_gains_least": finding(gain.idxmin() == TSNI, "Gain in F", gain),
        "projection_beats_aracne": finding(grouped[PROJECTIONS].min() > grouped[ARACNE], "Mean F of groups", grouped),
        "majority": finding((quorum[LEADERS] > 0.5).all(), "Median best quorum", quorum),
        "aracne_union": finding(quorum[ARACNE] <= 0.2, "Median best quorum", quorum[[ARACNE]]),
    }
    votes = scores.pivot_table("votes", ["method", "courses"], "tuning", "median").add_suffix(" votes")
    table = side_by_side(scores, ["method", "courses"]).merge(votes.iloc[:, ::-1].reset_index())
    return Output(table, claims=claims)
