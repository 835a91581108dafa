"""S2-S4 Tables, and the repeated courses of one network that the paper does not show."""

from functools import partial

import pandas as pd

from pipeline.claims import Claims, gain
from pipeline.results import Output, Results
from study_b.claims import by_network, finding, leads, measured, median_over_networks
from study_b.summaries import (
    ARACNE,
    LABEL,
    LEADERS,
    PROJECTIONS,
    STEPWISE,
    median_and_mean,
    medians,
    side_by_side,
    tuned,
    where,
)

_SCENARIO = ["noise", "points", "method"]
_UNTUNED = "p = 0.05"


def single_courses(results: Results, in_paper: int) -> Output:
    """S2 Table, with the areas under the curves, which need no threshold. Stepwise is ranked at p = 0.05."""
    scores, fits = tuned(results), results.scores("single")
    untuned = fits[fits["p_enter"].fillna(0.05) == 0.05].assign(method=fits["method"].map(LABEL), tuning=_UNTUNED)
    names = {"aupr": "AUPR", "aupr_chance": "chance AUPR", "auroc": "AUROC"}
    areas = {how: untuned.groupby(_SCENARIO)[list(names)].agg(how).rename(columns=names) for how in ("median", "mean")}
    table = median_and_mean(scores.sort_values(_SCENARIO[:2], kind="stable"), _SCENARIO)
    table = table.merge(pd.concat(areas, names=["statistic"]).reset_index())
    both = pd.concat([scores, where(untuned, method=STEPWISE)], ignore_index=True)
    edges = median_over_networks(scores, in_paper, "true_edges")
    return Output(table, claims=measured(partial(_single_claims, in_paper=in_paper), both) | {"edges": edges})


def _single_claims(scores: pd.DataFrame, in_paper: int) -> Claims:
    median = partial(median_over_networks, in_paper=in_paper)
    oracle, plain = where(scores, tuning="oracle"), where(scores, tuning=_UNTUNED)
    exact, noisy = oracle[oracle["noise"] == 0], oracle[oracle["noise"] > 0]
    f, f_noisy, f_plain = by_network(exact), by_network(noisy), by_network(plain[plain["noise"] > 0])
    lowest, highest, highest_noisy = f.median().idxmin(), f.median().idxmax(), f_noisy.median().idxmax()
    projections = where(oracle, method=PROJECTIONS)
    calls = projections.assign(calls=projections["predicted"] / projections["correct"].clip(lower=1))
    chance = f"Calling all pairs gives {oracle['f_all_pairs'].median():.2f}."
    loss = f - f_noisy
    plain_loss = loss.assign(**{STEPWISE: (by_network(plain[plain["noise"] == 0]) - f_plain)[STEPWISE]})
    untuned = f"Stepwise at {_UNTUNED}, without tuning,"
    return {
        "lowest_f": median(where(exact, method=lowest), note=f"Ours is by {lowest}. {chance}"),
        "highest_f": median(where(exact, method=highest), note=f"Ours is by {highest}. {chance}"),
        "noisy_f": median(where(noisy, method=highest_noisy), note=f"Ours is by {highest_noisy}. {chance}"),
        "projection_recall": median(projections, score="recall"),
        "projection_calls": median(calls, score="calls"),
        "stepwise_recall": median(where(noisy, method=STEPWISE), score="recall"),
        "untuned_recall": median(plain[plain["noise"] > 0], score="recall", note=untuned),
        "stepwise_least_robust": gain(leads(loss, [STEPWISE]), "Difference in the F lost to noise"),
        "untuned_least_robust": gain(leads(plain_loss, [STEPWISE]), "")._replace(note=untuned),
        "aracne_ppv": median(where(oracle, method=ARACNE), score="ppv"),
        "aracne_sparsest": gain(leads(by_network(oracle, score="predicted"), [*LEADERS, STEPWISE]), "More calls"),
        "aracne_lowest": gain(leads(f, [*LEADERS, STEPWISE]), "Lead in F"),
        "tuning_matters": gain(f_noisy[STEPWISE] - f_plain[STEPWISE], "What tuning adds to the F of stepwise"),
    }


def repeated_courses(results: Results) -> Output:
    """Single courses of one network."""
    scores = tuned(results)
    both = pd.concat(
        [scores.assign(data="repeated"), tuned(results, "varied").assign(data="varied")], ignore_index=True
    )
    return Output(
        side_by_side(where(scores, replicate=0).sort_values(_SCENARIO[:2], kind="stable"), _SCENARIO),
        claims=measured(_repeated_claims, where(both, tuning="oracle")),
    )


def _repeated_claims(oracle: pd.DataFrame) -> Claims:
    repeated = where(oracle, data="repeated")
    f, f_varied = by_network(repeated), by_network(where(oracle, data="varied")).median()
    best = repeated.merge(repeated.groupby(_SCENARIO)["f"].median().nlargest(1).reset_index()[_SCENARIO])
    alike = min(f.median().std(), f_varied.std()) > 1e-9 and f.median().corr(f_varied) > 0.8
    return {
        "best_f": median_over_networks(best, in_paper=1),
        "denser_is_easier": gain(f - f_varied, "F less the median of S1 Fig."),
        "same_trends": finding(alike, "Median F", f.median()),
    }


def scaling(results: Results) -> Output:
    """S3 Table."""
    scores = tuned(results)
    shown = where(scores, replicate=0).sort_values("nodes", kind="stable").rename(columns={"true_edges": "edges"})
    claims = measured(_scaling_claims, where(scores, tuning="oracle"))
    return Output(median_and_mean(shown, ["nodes", "edges", "method"]), claims=claims)


def _scaling_claims(oracle: pd.DataFrame) -> Claims:
    """Like the paper's Table 2, the gains are over the courses of one network of each size."""
    shown, others = where(oracle, replicate=0), [STEPWISE, ARACNE]
    f, recall = (shown.pivot_table(score, "group", ["nodes", "method"]) for score in ("f", "recall"))
    middle, small = medians(shown, "nodes"), shown[shown["nodes"] <= 15].pivot_table("f", "group", "method")
    fewest, most = middle.index[[0, -1]]
    spread = (middle.max(axis=1) - middle.min(axis=1)).loc[20:]
    return {
        "falls_with_size": gain(f[fewest] - f[most], f"F on {fewest} nodes less F on {most}"),
        "smallest_f": median_over_networks(where(oracle, nodes=fewest, method=LEADERS), in_paper=1),
        "largest_f": median_over_networks(where(oracle, nodes=most, method=middle.loc[most, LEADERS].idxmax()), 1),
        "leaders_lead": gain(leads(small, LEADERS, others), "Lead in F"),
        "alike_when_large": finding((spread < 0.06).all(), "Range of F over methods, by nodes", spread),
        "recall_is_kept": gain(
            leads(recall[most] - recall[10], LEADERS, others), f"Difference in the recall kept from 10 to {most} nodes"
        ),
    }


def consensus(results: Results) -> Output:
    """S4 Table. It shows the network of Fig. 1, and its claims are measured over all networks like it."""
    scores = tuned(results)
    shown = where(scores, replicate=0)
    votes = shown.pivot_table("votes", ["method", "courses"], "tuning", "median").add_suffix(" votes")
    table = side_by_side(shown, ["method", "courses"]).merge(votes.iloc[:, ::-1].reset_index())
    return Output(table, claims=measured(_consensus_claims, where(scores, tuning="oracle")))


def _consensus_claims(oracle: pd.DataFrame) -> Claims:
    f, groups = by_network(oracle, ["courses", "method"]), oracle[oracle["courses"] > 1]
    groups = groups.assign(quorum=groups["votes"] / groups["courses"])
    return {
        "voting_helps": gain(f[20] - f[1], "Gain in F from 1 to 20 courses"),
        "tsni_gains_least": gain(leads(f[20] - f[1], [*PROJECTIONS, ARACNE]), "Difference in the gain in F"),
        "projection_beats_aracne": gain(leads(by_network(groups), PROJECTIONS, [ARACNE]), "Lead in F"),
        "majority": gain(by_network(groups, score="quorum")[LEADERS] - 0.5, "Best quorum less a half"),
        "aracne_union": median_over_networks(where(groups, method=ARACNE), 1, "quorum"),
    }
