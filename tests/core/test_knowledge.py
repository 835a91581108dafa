import numpy as np
import pandas as pd
import pytest

from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.knowledge import LIKELY, EdgePrior

DATA = TimeCourses(("A", "B", "C"), ())


def table(*rows, columns=("source", "target", "score", "sign")):
    return pd.DataFrame(rows, columns=columns[: len(rows[0])])


def test_stated_edges_have_a_row_a_target():
    prior = EdgePrior.of(DATA, ["A"], required=[("B", "C", -1)], forbidden=[("A", "B")], likely=[("C", "A")])
    np.testing.assert_equal(prior.stated, [[np.nan, 0, LIKELY], [0, np.nan, 0], [np.nan, 1, np.nan]])
    np.testing.assert_equal(prior.sign, [[0, 0, 0], [0, 0, 0], [0, -1, 0]])


def test_paths_run_through_unmeasured_nodes_only_and_multiply_their_signs():
    rows = [("a", "h1", 0.8, -1), ("H1", "h2", None, -1), ("h2", "B", 1, -1), ("B", "C", 0.6, None), ("C", "x", 1, 1)]
    prior = EdgePrior.of(DATA, prior=table(*rows, rows[3]))
    np.testing.assert_allclose(prior.support, [[0, 0, 0], [0.8 / 4, 0, 0], [0, 0.6, 0]])
    np.testing.assert_equal(prior.sign, [[0, 0, 0], [-1, 0, 0], [0, 0, 0]])
    assert (prior.given, prior.used, prior.through_unmeasured) == (6, 5, 3)


def test_support_matches_the_shortest_paths_of_a_large_map():
    from scipy.sparse.csgraph import shortest_path

    rng, size = np.random.default_rng(0), 140
    linked = rng.random((600, 600)) < 0.004
    data = TimeCourses(tuple(map(str, range(size))), ())
    prior = EdgePrior.of(data, prior=table(*np.argwhere(linked)))
    for source in (0, 77, 139):
        onward = linked & ((np.arange(600) >= size) | (np.arange(600) == source))[:, np.newaxis]
        steps = shortest_path(onward, indices=source)[:size]
        np.testing.assert_allclose(prior.support[:, source], np.where((steps > 0) & (steps <= 4), 2 * 0.5**steps, 0))


def test_a_map_does_not_bind_the_sign_of_a_required_edge():
    assert not EdgePrior.of(DATA, required=[("A", "B")], prior=table(("A", "B", 1, -1))).sign.any()


def test_trust_is_high_for_a_true_map_low_for_a_random_one_and_moderate_without_evidence():
    rng, data = np.random.default_rng(0), TimeCourses(tuple(map(str, range(30))), ())
    true, random = rng.random((2, 30, 30)) < 0.1
    evidence = rng.normal(np.where(true, 4.5, -4.5), 3)
    right, wrong = (EdgePrior.of(data, prior=table(*np.argwhere(edges.T))) for edges in (true, random))
    assert right.learn_trust(evidence) > 4
    assert wrong.learn_trust(evidence) < 0.3
    assert right.learn_trust(0 * evidence) == pytest.approx(1.6, abs=0.1)


def test_the_summary_names_the_edges_that_the_data_overruled():
    prior = EdgePrior.of(DATA, likely=[("C", "A")], prior=table(("A", "B", 1, 1), ("B", "C", 1, 1), ("A", "C", 1, 1)))
    score = np.array([[1, 0, 0.01], [0.9, 1, 0], [0.9, 0.3, 1]])
    weight = np.array([[-1, 0, 0], [-1, -1, 0], [1, -1, -1]])
    summary = prior.diagnostics(0, score, weight)["prior"]
    assert summary == {
        "given": 4,
        "used": 4,
        "through_unmeasured": 0,
        "trust": 0,
        "overruled": [["A", "B"], ["C", "A"]],
    }
    assert EdgePrior.of(DATA).diagnostics(0, score, weight) == {}


@pytest.mark.parametrize(
    ("knowledge", "words"),
    [
        ({"required": [("A", "B")], "forbidden": [("A", "B")]}, "both expected and forbidden"),
        ({"required": ["AB"]}, "pair"),
        ({"required": [("A", "B", "up")]}, "sign of A -> B"),
        ({"prior": [("A", "B")]}, "must be a DataFrame"),
        ({"prior": table(("A", "B"), columns=("from", "to"))}, "It has: from, to"),
        ({"prior": table(("A", "B"), ("A", None))}, "Row 2"),
        ({"prior": table(("A", "B", 0.5), ("B", "C", 700))}, "row 2 has 700"),
        ({"prior": table(("A", "B", 1, "up"))}, "row 1 has up"),
        ({"prior": table(("P31749", "P42345"))}, "Use the same names"),
    ],
)
def test_bad_knowledge_is_refused_with_its_cause(knowledge, words):
    with pytest.raises(InputError, match=words):
        EdgePrior.of(DATA, **knowledge)
