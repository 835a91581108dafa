"""Contexts, batches, doses, drug targets and detection limits."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import netcourse
from netcourse import Course, InputError, TimeCourses
from netcourse.io.writing import courses_table, write_table

STUDY = """experiment,context,replicate,batch,treatment,dose,time,pMEK,pERK
a,BT20,x,gel1,EGF;trametinib,10;0.1,0,1.5,<0.1
a,BT20,y,gel2,EGF;trametinib,10;0.1,0,1.6,0.2
a,BT20,y,gel2,EGF,10,5,2.6,0.4
a,BT20,x,gel3,EGF,10,5,2.5,0.3
b,MCF7,x,gel1,EGF,1,0,1.1,0.5
b,MCF7,x,gel1,EGF,1,5,2.1,0.7
"""


def test_the_design_columns_are_read_and_written_back(read_text, tmp_path):
    first = read_text(STUDY)
    write_table(courses_table(first), tmp_path / "again.tsv")
    for data in (first, netcourse.read(tmp_path / "again.tsv"), netcourse.read(courses_table(first))):
        a, b = data.courses
        assert data.contexts == ("BT20", "MCF7") and b.censored is None
        assert data.doses(a).tolist() == [[10, 0.1], [10, 0]] and data.doses(b).tolist() == [[1, 0], [1, 0]]
        assert a.batches.tolist() == [["gel1", "gel3"], ["gel2", "gel2"]]
        assert a.values.tolist() == [[[1.5, 0.1], [2.5, 0.3]], [[1.6, 0.2], [2.6, 0.4]]]
        assert np.argwhere(a.censored).tolist() == [[0, 0, 1]]


@settings(max_examples=60)
@given(st.integers(0, 10_000), st.sampled_from(["wide", "long", "shuffled"]))
def test_any_design_reads_back_as_it_was_written(assert_same, seed, form):
    rng, nodes, courses = np.random.default_rng(seed), ("A", "B", "C"), []
    contexts, batched = rng.choice([["", ""], ["HeLa", "MCF7"]]), rng.random() < 0.5
    for number in range(rng.integers(1, 5)):
        times = np.sort(rng.choice([0, 0.5, 1, 2, 5, 30], rng.integers(2, 6), replace=False))
        values = rng.lognormal(size=(rng.integers(1, 4), len(times), 3))
        drugs = {drug: rng.choice([0, 0.1, 1, 10], len(times)) for drug in ("EGF", "U0126") if rng.random() < 0.5}
        course = Course(
            f"e{number}",
            times,
            values,
            {node: rng.choice([0.2, np.nan]) for node in nodes if rng.random() < 0.2},
            {drug: doses for drug, doses in drugs.items() if doses.any()},
            str(rng.choice(contexts)),
            rng.choice(["gel1", "gel2"], values.shape[:2]) if batched else None,
            rng.random(values.shape) < 0.05,
        )
        courses.append(course)
    table = courses_table(data := TimeCourses(nodes, tuple(courses)))
    table = table.melt(table.columns.drop(list(nodes)), var_name="node") if form == "long" else table
    again = netcourse.read(table.sample(frac=1, random_state=seed) if form == "shuffled" else table, scale="linear")
    assert_same(again, data)
    for course, other in zip(again.canonical().courses, data.canonical().courses, strict=True):
        np.testing.assert_equal(
            (course.name, course.context, course.perturbed), (other.name, other.context, other.perturbed)
        )
        np.testing.assert_array_equal(course.batches, other.batches)
        np.testing.assert_array_equal(False if course.censored is None else course.censored, other.censored)


def test_a_negative_dose_is_refused(read_text):
    with pytest.raises(InputError, match=r"line 6.*dose.*0 or more"):
        read_text(STUDY.replace("EGF,1,0", "EGF,-1,0"))


@pytest.mark.parametrize("dose", ["about 1", "inf", "high"])
def test_a_dose_in_words_among_numbers_does_not_become_another_treatment(dose, read_text):
    with pytest.raises(InputError, match=f"line 6.*'{dose}' is not a number.*EGF"):
        read_text(STUDY.replace("EGF,1,0", f"EGF,{dose},0"))


def test_doses_that_are_all_words_are_treatments_of_their_own(read_text):
    data = read_text("time,treatment,dose,A\n0,EGF,low,1.1\n1,EGF,low,2.3\n0,EGF,high,0.9\n1,EGF,high,3.4\n")
    assert data.treatments == ("EGF high", "EGF low")


def test_targets_are_spelt_as_in_the_data(read_text):
    assert read_text(STUDY, targets={"Trametinib": "pmek"}).targets == {"trametinib": ("pMEK",)}
    with pytest.raises(InputError, match=r"no sample got.*Did you mean 'trametinib'"):
        read_text(STUDY, targets={"trametinb": ["pMEK"]})
    with pytest.raises(InputError, match="cannot block 'RAF', which is not a measured node"):
        read_text(STUDY, targets={"trametinib": ["RAF"]})
