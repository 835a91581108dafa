from dataclasses import replace

import numpy as np
import pytest

from netcourse import compare
from netcourse.cli.summary import say_result
from netcourse.core.findings import Finding
from netcourse.core.prediction.validation import LeftOut
from netcourse.io.graphs import write_sif
from netcourse.report.account import context_fate, differences
from netcourse.report.payload import network_payload
from netcourse.report.trust import findings, next_experiment, verdict


def judged(network, *verdicts):
    checks = (check._replace(verdict=one) for check, one in zip(network.reality_checks, verdicts, strict=True))
    return replace(network, reality_checks=tuple(checks))


@pytest.mark.parametrize(
    ("last", "tone", "words"),
    [
        ("pass", "good", "passes every"),
        ("caution", "note", "passes 3 of its 4"),
        ("not possible", "note", "hypotheses"),
        ("fail", "bad", "cannot tell"),
    ],
)
def test_the_verdict_follows_the_worst_reality_check(study, last, tone, words):
    found = verdict(judged(study, "pass", "pass", "pass", last))
    assert found.tone == tone and words in found.text


@pytest.mark.parametrize(
    ("checks", "words"),
    [
        ([LeftOut("a", 0.2, {"control": 0.8})], "worth testing"),
        ([LeftOut("a", 0.8, {"control": 0.8})], "hypotheses"),
        ([LeftOut("a", np.inf, {"control": 0.8}), LeftOut("b", 0.1, {"control": 0.8})], "guesses"),
        ([LeftOut("a", obstacle="It cannot.")], "hypotheses"),
        ([], "hypotheses"),
    ],
)
def test_without_reality_checks_it_follows_the_left_out_experiments(made_up, checks, words):
    assert words in verdict(made_up("abc"), checks).text


def test_a_warning_or_a_lack_of_calls_lowers_the_verdict(study):
    passing = judged(study, *["pass"] * 4)
    assert verdict(replace(passing, diagnostics={"warnings": ["The chains disagree."]})).tone == "note"
    assert verdict(replace(passing, called=np.eye(5, dtype=bool))).text.startswith("The data cannot tell")


def test_a_design_that_leaves_nothing_to_timing_needs_no_shuffling(study):
    unshuffled = judged(study, "pass", "pass", "not possible", "pass")
    courses = tuple(replace(course, perturbed=dict.fromkeys(study.names, 0.2)) for course in study.data.courses)
    assert verdict(unshuffled).tone == "note"
    assert verdict(replace(unshuffled, data=replace(study.data, courses=courses))).tone == "good"


def test_a_method_s_note_is_no_warning(study):
    note = Finding("transitions", "note", "The nodes are taken for shares.")
    noted = replace(judged(study, *["pass"] * 4), findings=(note,), diagnostics={"warnings": [note.sentence]})
    assert verdict(noted).tone == "good" and findings(noted) == [("note", note.sentence)]


def test_two_contexts_differ_as_compare_says(study):
    (found,), first = differences(study), compare(study, "MCF7", "BT20").iloc[0]
    assert found.context == "MCF7" and [found.weight, found.elsewhere, found.probability] == first[2:].tolist()


def test_contexts_that_were_pooled_are_not_said_to_be_alike(study):
    pooled = replace(study, by_context=replace(study.by_context, differs=np.full((1, 1, 5, 5), np.nan)))
    assert "too many to look for differences" in context_fate(pooled) and differences(pooled) == []


def test_the_next_experiment_is_on_the_untried_node_whose_edges_are_most_in_doubt(study):
    score = np.where(study.called, 0.99, 0.01)  # MEK has the most linked pairs, but hardly acts on them
    score[4, 3] = 0.6
    doubtful = replace(study, score=score, data=replace(study.data, targets={}))
    assert "block RAF," in next_experiment(doubtful) and next_experiment(doubtful).endswith("its 1 called edge.")
    score[2, 4] = 0.4
    blocked = replace(doubtful, score=score, data=replace(study.data, targets={"trametinib": ("RAF",)}))
    assert "block S6," in next_experiment(blocked) and "1 called edge and 1 linked pair" in next_experiment(blocked)
    every = replace(study.data, targets={"trametinib": study.names})
    assert next_experiment(replace(study, data=every)).startswith("Repeat")


def test_a_model_that_misses_unlabelled_experiments_asks_for_their_treatments(study, made_up):
    missing = judged(study, "fail", "pass", "pass", "pass")
    unlabelled = replace(missing, data=made_up(study.names).data)
    assert "treatment column" in next_experiment(unlabelled)
    assert "treatment column" not in next_experiment(missing) + next_experiment(judged(unlabelled, *["pass"] * 4))


def test_a_narrow_terminal_gets_whole_words(study, capsys, monkeypatch, tmp_path):
    say_result(study, tmp_path)
    logged = capsys.readouterr().out
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "50")
    say_result(study, tmp_path)
    shown = capsys.readouterr().out
    assert shown.split() == logged.split() and max(map(len, shown.split("\n\n")[0].splitlines())) <= 50


def test_the_terminal_says_first_that_the_data_cannot_tell(study, capsys, tmp_path):
    say_result(study, tmp_path)
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.strip().splitlines()]
    assert lines[0].startswith("The data cannot tell") and lines[1].startswith("What would help: Knock down")
    pairs = [line for line in lines if line.startswith(("AKT and", "MEK and"))]
    assert [line.split()[:4] for line in pairs] == [["AKT", "and", "MEK", "0.930"], ["MEK", "and", "S6", "0.810"]]
    assert any("blocks MEK (to roughly 8 %" in line for line in lines)
    assert any("overruled RAF to ERK" in line for line in lines)
    assert any("BT20 and MCF7 together, with average weights. 1 edge probably differs" in line for line in lines)
    assert any(line.startswith("MEK to RAF MCF7") and line.endswith("0.970") for line in lines)


def test_no_sign_is_given_where_the_interval_spans_zero(study, capsys, tmp_path):
    say_result(study, tmp_path)
    out = " ".join(capsys.readouterr().out.split())
    assert "AKT regulates ERK sign unknown -0.01 to +0.2" in out and "ERK inhibits MEK -0." in out
    write_sif(study, tmp_path / "network.sif")
    assert "AKT\tregulates\tERK" in (tmp_path / "network.sif").read_text()


def test_nor_in_a_context_whose_weight_has_no_interval_of_its_own(study, capsys, tmp_path):
    differs = np.zeros((2, 2, 5, 5))
    differs[[0, 1], [1, 0], 1, 0] = 0.97
    unsure = replace(study, by_context=replace(study.by_context, differs=differs))
    say_result(unsure, tmp_path)
    assert "AKT to ERK MCF7 sign unknown sign unknown 0.970" in " ".join(capsys.readouterr().out.split())
    assert network_payload(unsure)["differences"]["weight"] == [None]


@pytest.mark.parametrize(("weights", "odd"), [([1, 0, 1, 1], ["B"]), ([1, 0, 0, 1], ["A", "D"])])
def test_the_fewer_contexts_are_named_or_else_those_that_have_the_edge(study, weights, odd):
    weights, differs = np.array(weights), np.zeros((4, 4, 5, 5))
    differs[..., 3, 2] = 0.95 * (weights != weights[:, np.newaxis])
    each = weights[:, np.newaxis, np.newaxis]
    courses = tuple(replace(study.data.courses[0], name=name, context=name) for name in "ABCD")
    within = replace(study.by_context, weight=each * study.weight, score=each * study.score, differs=differs)
    found = differences(replace(study, data=replace(study.data, courses=courses), by_context=within))
    assert [one.context for one in found] == odd
