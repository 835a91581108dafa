"""Chance is taken over the pairs that could be called and that the reference judges."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

GENES = [f"g{number}" for number in range(30)]


@pytest.fixture
def pairs():
    """A random ranking, and a reference in which three regulators each have a third of the genes as targets."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame([(a, b) for a in GENES for b in GENES if a != b], columns=["source", "target"])
    table = table.assign(score=rng.random(len(table)), regulator=table["source"].isin(GENES[:3]))
    return table.assign(called=table["score"] > 0.8, true=table["regulator"] & (rng.random(len(table)) < 1 / 3))


def scored(command, result, reference, *options):
    result.to_csv("edges.tsv", sep="\t", index=False)
    reference.to_csv("known.csv", index=False)
    text = " ".join(command("score", "edges.tsv", "known.csv", *options).out.split())
    return float(re.search(r"AUROC (\S+)", text)[1]), float(re.search(r"AUPR \S+ (\S+)", text)[1])


def expected(judged):
    return pytest.approx((roc_auc_score(judged["true"], judged["score"]), judged["true"].mean()), abs=6e-4)


def test_ruling_out_pairs_earns_nothing(command, pairs):
    allowed = pairs["regulator"]
    result = pairs.assign(score=pairs["score"] * allowed, flag=np.where(allowed, "", "forbidden"))
    reference = pairs.query("true")[["source", "target"]]
    assert scored(command, result, reference, "--pairs", "all") == expected(pairs[allowed])
    Path("other.csv").write_text("g5,g6\n")
    assert "ruled out every edge" in command("score", "edges.tsv", "other.csv").err


def test_a_list_of_some_regulators_targets_judges_only_those_regulators(command, pairs):
    reference = pairs.query("true")[["source", "target"]]
    assert scored(command, pairs, reference) == expected(pairs.query("regulator"))
    assert scored(command, pairs, reference, "--pairs", "all") == expected(pairs)


def test_a_small_network_judges_only_its_own_nodes(command, pairs):
    among = pairs[pairs["source"].isin(GENES[:5]) & pairs["target"].isin(GENES[:5])]
    among = among.assign(true=among["source"].str[1].astype(int) + 1 == among["target"].str[1].astype(int))
    assert scored(command, pairs, among.query("true")[["source", "target"]]) == expected(among)


def test_a_table_of_present_and_absent_edges_judges_what_it_lists(command, pairs):
    listed = pairs.iloc[:200:2]
    assert scored(command, pairs, listed[["source", "target"]].assign(exists=listed["true"] * 1)) == expected(listed)
