"""Fits that the first release wrote, and what it predicted from them. Never regenerate the files in released/."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import netcourse

RELEASED = Path(__file__).with_name("released")


@pytest.mark.parametrize("kind", ["linear", "sigmoid", "plain"])
def test_a_released_fit_opens_whole(kind):
    network = netcourse.load(RELEASED / f"{kind}.npz")
    with np.load(RELEASED / f"{kind}.npz") as archive:
        arrays = dict(archive)
    header = json.loads(arrays.pop("record.json"))

    assert list(network.names) == header["nodes"]
    assert network.diagnostics == header["diagnostics"] | {"provenance": header["provenance"]}
    assert (network.dynamics is None) == (kind == "plain")
    np.testing.assert_array_equal(network.flag, np.array(header["flags"])[arrays.pop("flag")])

    data, described = network.data, header["data"]
    assert (data.scale, data.time_unit, list(data.notes)) == tuple(map(described.get, ["scale", "time_unit", "notes"]))
    for number, (course, stored) in enumerate(zip(data.courses, described["courses"], strict=True)):
        assert (course.name, course.perturbed) == (stored["name"], stored["perturbed"])
        np.testing.assert_equal(dict(course.treatments), stored["treatments"])
        for field in ("times", "values"):
            np.testing.assert_array_equal(getattr(course, field), arrays.pop(f"courses/{number}/{field}"))

    for name, stored in arrays.items():
        part, _, field = name.rpartition("/")
        np.testing.assert_array_equal(getattr(network.dynamics if part else network, field), stored, err_msg=name)


@pytest.mark.parametrize("kind", ["linear", "sigmoid"])
def test_a_released_fit_predicts_what_it_did(kind):
    network = netcourse.load(RELEASED / f"{kind}.npz")
    table = network.predict({"MEK": 0.3}, ["drug"], during={"drug": (1, 4)}, times=[0, 2, 8]).table
    expected = pd.read_csv(RELEASED / f"{kind}-prediction.tsv", sep="\t")
    pd.testing.assert_frame_equal(table[expected.columns], expected, check_dtype=False, rtol=1e-5, atol=1e-8)


def test_a_released_fit_without_dynamics_declines_to_predict():
    with pytest.raises(netcourse.InputError, match="stepwise"):
        netcourse.load(RELEASED / "plain.npz").predict({"MEK": 0.3})
