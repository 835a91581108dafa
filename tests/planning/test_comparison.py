from dataclasses import replace

import numpy as np
import pytest
from tests.planning.made import cascade

import netcourse
from netcourse import InputError


def test_the_edge_that_one_line_lacks_comes_first():
    network = cascade()
    network.by_context.differs[[0, 1, 1, 2], [1, 0, 2, 1], 2, 1], network.by_context.weight[1, 2, 1] = 0.95, 0
    table = netcourse.compare(network, "MCF7", "BT20")
    assert table.iloc[0].tolist() == ["ERK", "FOS", 0, 1, pytest.approx(0.95, abs=0.015)]
    assert table["probability"][1:].max() < 0.05
    assert netcourse.compare(network, "BT20", "MCF7")["probability"].equals(table["probability"])
    assert netcourse.compare(network, "BT20", "T47D")["probability"].max() < 0.05


def test_comparisons_that_a_fit_cannot_make_say_why():
    network = cascade()
    pooled = replace(network.by_context, differs=np.full((1, 1, 3, 3), np.nan))
    for fit, b, words in [
        (network, "MCF-7", "Did you mean 'MCF7'"),
        (network, "BT20", "two different contexts"),
        (cascade(contexts=("",)), "MCF7", "only one context"),
        (replace(network, by_context=None), "MCF7", "one network for all contexts"),
        (replace(network, by_context=pooled), "MCF7", "too many to tell apart"),
    ]:
        with pytest.raises(InputError, match=words):
            netcourse.compare(fit, "BT20", b)
