from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from tests.planning.made import cascade

from netcourse import Course, InputError, Network, TimeCourses
from netcourse.models._linear import linear_course, linear_system


def values(prediction, column="value"):
    return prediction.table.pivot(index="time", columns="node", values=column).to_numpy()


def chain(weight=-1.0, scale="linear"):
    """a' = 1 + 2 drug + weight a and b' = a - b, from (1, 1)."""
    system = linear_system(np.array([[weight, 0], [1, -1]]), np.array([1, 0.0]), np.zeros(2), initial=np.ones(2))
    course = Course("drug", np.array([0, 4.0]), np.array([[[1, 1], [3, 3.0]]]), treatments={"drug": np.ones(2, bool)})
    network = Network.of("ab", called=np.eye(2, dtype=bool), dynamics=replace(system, effects=np.array([[[2], [0.0]]])))
    return replace(network, data=TimeCourses(("a", "b"), (course,), scale), anchored=False)


@pytest.mark.parametrize("pretreated", [True, False])
def test_inhibitions_begin_as_they_did_in_the_data(known_fit, pretreated):
    network = known_fit(pretreated=pretreated)
    prediction = network.predict({"x1": 0.2, "x3": 0.5}, times=[0, 1, 7])
    expected = linear_course(network.dynamics, np.array([0, 1, 7]), {0: 0.2, 2: 0.5}, pretreated)
    np.testing.assert_allclose(values(prediction), expected, atol=1e-8)
    assert (values(prediction, "lower") < expected).all() and (expected < values(prediction, "upper")).all()
    assert ("long before" in prediction.question) == pretreated


def test_a_released_node_recovers_from_where_it_was_held():
    prediction = chain().predict({"a": 0.25}, during={"a": (1, 2)}, times=[0.5, 1.5, 3])
    np.testing.assert_allclose(values(prediction)[:, 0], [1, 0.25, 1 - 0.75 / np.e])
    np.testing.assert_allclose(values(prediction, "change")[:2, 1], [0, -0.75 * (1 - np.exp(-0.5))], atol=1e-12)


def test_pulses_of_a_treatment_add_up():
    prediction = chain().predict(treat=["drug"], during={"drug": [(0, 1), (2, 3)]}, times=[4])
    assert values(prediction)[0, 0] == pytest.approx(1 + 2 * (1 - np.exp(-1)) * (np.exp(-1) + np.exp(-3)))


def test_on_a_log_scale_an_inhibition_is_a_shift():
    prediction = chain(scale="log").predict({"a": 0.25}, times=[30])
    np.testing.assert_allclose(values(prediction, "change"), [[-2, -2]])
    assert any("base 2" in warning for warning in prediction.warnings)


def test_a_question_that_the_data_cover_has_no_warning(known_fit):
    assert known_fit(scatter=0.001).predict({"x1": 0}).warnings == ()


@pytest.mark.parametrize(
    ("network", "question", "words"),
    [
        (chain(weight=0.5), {"treat": ["drug"]}, "model is unstable"),
        (chain(weight=900), {"treat": ["drug"]}, "model is unstable"),
        (chain(), {"treat": ["drug"], "until": 9}, "Times after 4 are outside"),
        (chain(), {"inhibit": {"a": 0.5}}, "No experiment perturbed a"),
        (chain(), {"inhibit": {"a": 0}}, "levels of b are well outside"),
        (chain(), {"treat": ["drug"]}, "no bands"),
    ],
)
def test_doubts_are_stated(network, question, words):
    assert any(words in warning for warning in network.predict(**question).warnings)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ({"inhibit": {"A": 0.2}}, "Did you mean 'a'"),
        ({"inhibit": {"a": 20}}, "from 0 to 1"),
        ({"inhibit": {"a": float("nan")}}, "from 0 to 1"),
        ({"treat": ["other"]}, "Unknown treatment"),
        ({"during": {"a": (0, 1)}}, "neither inhibited"),
        ({"inhibit": {"a": 0}, "during": {"a": (2, 1)}}, "later end"),
        ({"inhibit": {"a": 0}, "during": {"a": (8, 9)}}, "outside the predicted times"),
        ({"times": [-1, 2]}, "starts at time 0"),
        ({"until": float("inf")}, "finite"),
        ({"times": [1], "until": 2}, "not both"),
        ({"level": 90}, "between 0 and 1"),
    ],
)
def test_impossible_questions_are_refused(question, words):
    with pytest.raises(InputError, match=words):
        chain().predict(**question)


def test_a_method_without_dynamics_is_refused():
    with pytest.raises(InputError, match="td-aracne gives edges but no fitted model"):
        replace(chain(), dynamics=None, diagnostics={"method": "td-aracne"}).predict({"a": 0})


def test_a_block_lowers_a_nodes_targets_and_leaves_its_level():
    prediction = chain().predict(block={"a": 0.25}, times=[1, 3], pretreated=False)
    np.testing.assert_allclose(values(prediction), [[1, 0.25 + 0.75 * np.exp(-time)] for time in (1, 3)])
    np.testing.assert_allclose(
        values(chain().predict(block={"a": 0.25}, times=[0, 1], pretreated=True)), [[1, 0.25]] * 2
    )


@pytest.mark.parametrize("scale", [None, "log"])
def test_a_drug_at_an_untried_dose_is_the_block_that_its_curve_gives(scale):
    network = cascade(scale=scale)
    drug = network.predict(treat={"EGF": None, "MEKi": 1}, context="MCF7")
    block = network.predict(block={"MEK": 1 - 0.9 * 0.55}, treat=["EGF"], context="MCF7")
    np.testing.assert_allclose(values(drug), values(block))
    assert drug.question == "treatment EGF; treatment MEKi at dose 1; in MCF7" and not drug.warnings
    assert (values(drug)[1:, 0] < values(network.predict(treat=["EGF"], context="MCF7"))[1:, 0]).all()


@pytest.mark.parametrize("scale", [None, "log"])
def test_a_model_that_is_right_is_left_alone_and_its_band_holds_the_samples(scale):
    network, inside = cascade(scale=scale), []
    assert not network.model.leans
    for course in network.data.courses:
        doses = {label: doses[0] for label, doses in course.treatments.items()}
        table = network.predict(treat=doses, context=course.context, times=course.times).table
        inside.append(pd.Series(course.mean.T.ravel()).between(table["sample_lower"], table["sample_upper"]))
    assert 0.85 < np.mean(inside) < 0.99


def test_nothing_changes_before_a_drug_is_given():
    prediction = cascade().predict(treat=["MEKi"], during={"MEKi": (2, 3)}, context="BT20", times=[1, 2, 3, 20])
    change = values(prediction, "change")[:, 0]
    assert change[:2].tolist() == [0, 0] and change[2] < -0.1 and abs(change[3]) < 1e-3


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ({"treat": {"MEKi": 50}}, "tried at doses from 0.3 to 10"),
        ({"treat": {"ERKi": 0.5}}, "only at the dose 1"),
        ({"treat": ["ERKi", "MEKi"]}, "gave ERKi, MEKi together"),
        ({"block": {"FOS": 0.1}}, "No experiment blocked FOS"),
    ],
)
def test_doubts_about_drugs_are_stated(question, words):
    assert any(words in warning for warning in cascade().predict(context="BT20", **question).warnings)


def test_with_no_context_the_prediction_is_their_average():
    network = cascade()
    each = [values(network.predict(treat=["EGF"], context=line)) for line in network.data.contexts]
    prediction = network.predict(treat=["EGF"])
    np.testing.assert_allclose(values(prediction), np.mean(each, axis=0), atol=1e-3)
    assert "an average over BT20, MCF7, T47D" in " ".join(prediction.warnings)


def test_a_line_without_an_untreated_course_is_said_to_lack_a_baseline():
    network = cascade()
    network = replace(network, data=replace(network.data, courses=network.data.courses[1:]))
    assert "BT20 has no untreated course" in " ".join(network.predict(treat=["EGF"], context="BT20").warnings)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ({"block": {"FGFR": 0.1}}, "Only a measured node can be blocked"),
        ({"block": {"MEKi": 0.1}}, "is a treatment and not a node"),
        ({"block": {"MEK": 10}}, "from 0 to 1"),
        ({"treat": ["AZD8055"]}, "block the node that it targets"),
        ({"treat": {"MEKi": -1}}, "from 0 up, not -1"),
        ({"context": "HeLa"}, "no baseline"),
    ],
)
def test_impossible_questions_about_drugs_are_refused(question, words):
    with pytest.raises(InputError, match=words):
        cascade().predict(**{"context": "BT20"} | question)


def test_what_is_given_before_the_first_time_has_acted_for_that_long():
    def b(window):
        return values(chain().predict(block={"a": 0.25}, during={"a": window}, times=[0, 1]))[:, 1]

    fallen = 0.75 * (1 - np.exp(-2))
    np.testing.assert_allclose(b((-2, 9)), 0.25 + 0.75 * np.exp([-2, -3]), atol=2e-3)
    np.testing.assert_allclose(b((-2, 0)), 1 - fallen * np.exp([0, -1]), atol=2e-3)
    np.testing.assert_allclose(b((-3, -1)), 1 - fallen * np.exp([-1, -2]), atol=2e-3)
    np.testing.assert_allclose(b((-np.inf, 0)), 1 - 0.75 * np.exp([0, -1]), atol=2e-3)


def test_a_long_pretreatment_with_a_drug_is_the_settled_one():
    network, question = cascade(), {"treat": ["EGF", "MEKi"], "context": "BT20"}
    timed = network.predict(**question, during={"MEKi": (-50, np.inf)})
    np.testing.assert_allclose(values(timed), values(network.predict(**question, pretreated=True)), atol=3e-3)
    assert values(timed, "change")[0, 0] < -0.1
