from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.bezier import BezierSegment
from rich.cells import cell_len

from netcourse import Network
from netcourse.plots.labels import wrapped
from netcourse.plots.scene import scene_of


def random_network(size, degree, seed):
    rng = np.random.default_rng(seed)
    score = rng.random((size, size))
    names = [f"g{node}" + "_x" * rng.choice([0, 0, 3, 25]) for node in range(size)]
    return Network.of(names, called=score > 1 - degree / size, score=score, weight=rng.normal(size=score.shape))


@pytest.mark.parametrize(("size", "degree"), [(2, 2), (5, 5), (10, 2), (16, 3), (17, 3), (30, 0), (30, 0.4), (60, 1.5)])
def test_no_line_passes_under_a_box_and_each_joins_its_own_two(size, degree, capfd):
    scene = scene_of(random_network(size, degree, seed=size), spare=True)
    centres, halves = (np.array([getattr(box, part) for box in scene.boxes.values()]) for part in ("centre", "size"))

    def gaps(points):
        return (np.abs(points[:, np.newaxis] - centres) - halves / 2).max(axis=2)

    assert scene.lines
    for line in scene.lines:
        pieces = (BezierSegment(line.way[first : first + 4]) for first in range(1, len(line.way) - 2, 3))
        passing = gaps(np.vstack([piece(np.linspace(0, 1, 50)) for piece in pieces]))
        assert np.delete(passing, [line.source, line.target], axis=1).min(initial=1) > 0
        ends = gaps(line.way[[0, -1]])
        assert ends.argmin(axis=1).tolist() == [line.source, line.target] and ends.min(axis=1).max() < 8
    assert capfd.readouterr().err == ""


def test_opposite_edges_run_apart():
    there, back = scene_of(random_network(2, 2, seed=0)).lines
    assert np.linalg.norm(there.way - back.way[::-1], axis=1).min() > 5


def test_a_network_too_large_to_draw_keeps_its_best_edges_and_says_so(monkeypatch):
    monkeypatch.setattr("netcourse.plots.scene.MOST_NODES", 12)
    network = random_network(80, 2, seed=0)
    scene = scene_of(network)
    best = network.edges.query("called and source != target").nlargest(len(scene.lines), "score")
    assert [network.score[line.target, line.source] for line in scene.lines] == best["score"].tolist()
    assert 11 <= len(scene.boxes) <= 12 and f"The best {len(best)} of" in scene.omissions()


@given(st.text("ab _-|()転", max_size=40).filter(lambda name: cell_len(name) <= 40))
def test_wrapping_loses_no_letter(name):
    lines = wrapped(name)
    assert "".join(lines).replace(" ", "") == name.replace(" ", "") and max(map(cell_len, lines)) <= 20


def test_a_cut_name_of_wide_characters_keeps_its_end_and_its_width():
    lines = wrapped("転" * 60 + "写")
    assert lines[-1].endswith("写") and max(map(cell_len, lines)) <= 20


@pytest.mark.parametrize("seed", range(3))
def test_the_heads_at_a_box_do_not_cover_one_another(seed):
    lines = scene_of(random_network(30, 2, seed)).lines
    covered = [
        first.target == second.target and np.linalg.norm(first.way[-1] - second.way[-1]) < 5
        for first, second in combinations(lines, 2)
    ]
    assert sum(covered) <= 1


def test_long_names_do_not_stretch_a_diagram_into_a_column():
    network = random_network(40, 3, seed=0)
    named = replace(network, names=tuple(f"protein_{node}_pS473" for node in range(40)))
    width, height = np.subtract(*scene_of(named).bounds()[::-1])
    assert 0.75 < width / height < 1.33


def test_a_pathway_reads_downwards_and_its_feedback_points_back():
    weight = np.zeros((4, 4))
    weight[[2, 1, 0], [3, 2, 1]], weight[[1, 3], [0, 1]] = 1, -1
    boxes = scene_of(Network.of(["DUSP6", "ERK", "MEK", "RAF"], called=weight != 0, weight=weight)).boxes.values()
    assert [box.lines[0] for box in sorted(boxes, key=lambda box: box.centre[1])] == ["RAF", "MEK", "ERK", "DUSP6"]
