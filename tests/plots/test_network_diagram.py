import numpy as np
import pytest
from matplotlib.colors import same_color
from matplotlib.patches import ArrowStyle, FancyArrowPatch
from scipy.spatial.distance import cdist, pdist

from netcourse.plots.layout import layout
from netcourse.plots.network import NODE_RADIUS, draw_network
from netcourse.plots.style import ACTIVATING, BLACK, GREY, INHIBITING, page


@pytest.mark.parametrize("size", [2, 3, 4, 20, 21, 150])
def test_nodes_stand_apart(size):
    edges = np.random.default_rng(size).random((size, size)) < 2 / size
    assert pdist(layout(edges)).min() > 1 - 1e-9


def test_linked_nodes_become_neighbours():
    edges = np.eye(8, k=4, dtype=bool)
    positions = layout(edges)
    assert np.linalg.norm(positions[:4] - positions[4:], axis=1).max() < 2 < pdist(positions).max()


def test_each_edge_has_the_head_and_colour_of_its_sign_and_ends_at_its_target():
    weight = np.array([[-1, 2, 0], [np.nan, 0, 0], [0, 3, 0]])
    ax = draw_network(page(2).subplots(), "abc", weight, dashed=weight == 3, grey=weight == 3)
    heads = [patch for patch in ax.patches if isinstance(patch, FancyArrowPatch)]
    assert [isinstance(head.get_arrowstyle(), ArrowStyle.BarAB) for head in heads] == [True, False, False, False]
    assert same_color([line.get_color() for line in ax.lines], [INHIBITING, ACTIVATING, BLACK, GREY])
    assert [line.is_dashed() for line in ax.lines] == [False, False, False, True]
    ends = [line.get_xydata()[-1] for line in ax.lines]
    assert cdist(ends, layout(weight != 0)).argmin(axis=1).tolist() == [0, 0, 1, 2]


def test_an_edge_bends_around_a_node_in_its_way():
    positions = np.array([[0.0, 0], [1, 0], [2, 0]])
    ax = draw_network(page(2).subplots(), "abc", np.eye(3, k=-2), positions=positions)
    assert cdist(ax.lines[0].get_xydata(), positions[[1]]).min() > NODE_RADIUS


def test_names_stay_text():
    figure = page(2)
    ax = draw_network(figure.subplots(), [r"$\nonsense$", "b"], np.ones((2, 2)))
    figure.draw_without_rendering()
    assert ax.texts[0].get_text() == r"$\nonsense$"
