"""`Network.plot`, `plot_fit` and the view in a notebook."""

import re
import warnings
from base64 import b64decode
from dataclasses import replace
from io import BytesIO
from xml.etree import ElementTree

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pypdf import PdfReader

from netcourse import InputError, Network
from netcourse.plots.comparison import comparison_figure
from netcourse.plots.labels import literal
from netcourse.plots.scene import scene_of

NAMES = ["NF-κB", "Белок", "بروتين", r"$\nonsense$", "_hidden", "<b>&", "Bacteroides thetaiotaomicron VPI-5482"]


@pytest.fixture(autouse=True)
def closing_figures():
    yield
    plt.close("all")


def saved(figure, kind):
    figure.savefig(contents := BytesIO(), format=kind)
    return contents.getvalue()


def texts_in(svg):
    return [element.text for element in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_text_stays_editable_whatever_the_user_s_settings(made_up):
    with mpl.rc_context({"svg.fonttype": "path", "pdf.fonttype": 3}):
        figure = made_up(NAMES).plot().figure
        assert set(NAMES[:-1]) < set(texts_in(saved(figure, "svg")))
        pdf = saved(figure, "pdf")
    assert b"/Type3" not in pdf and "NF-κB" in PdfReader(BytesIO(pdf)).pages[0].extract_text()


@pytest.mark.parametrize("inches", [1.5, 4, 12])
def test_names_fit_their_boxes_in_any_axes(made_up, inches):
    network, ax = made_up(NAMES), Figure(figsize=(4, 4), dpi=600).add_subplot()
    assert network.plot(ax) is ax
    ax.figure.set_size_inches(inches, inches)
    ax.figure.draw_without_rendering()
    boxes = [box for box in scene_of(network).boxes.values() for _ in box.lines]
    for name, box in zip(ax.texts, boxes, strict=True):
        corners = ax.transData.inverted().transform(name.get_window_extent())
        assert (np.abs(corners - box.centre) < box.size / 2).all()
    assert ax.texts[0].get_fontsize() <= 8


def test_the_legend_explains_each_kind_of_line(study):
    def legend(**options):
        return [text.get_text() for text in study.plot(**options).get_legend().get_texts()]

    assert legend() == ["activates", "inhibits", "sign unknown", "linked, direction unknown"]
    assert legend(threshold=0)[-1] == "not called"


def test_a_neighbourhood_has_only_the_node_s_own_edges(made_up):
    assert [text.get_text() for text in made_up("abcdef").plot(node="c").texts] == ["b", "c", "d"]


def test_a_network_without_edges_or_data_says_so():
    network = Network.of(["a", "b"], called=np.zeros((2, 2), bool))
    assert "There is no edge to draw." in texts_in(saved(network.plot().figure, "svg"))
    assert "no edge is called" in network._repr_html_()
    with pytest.raises(InputError, match="no scores"):
        network.plot(threshold=0.5)
    with pytest.raises(InputError, match="no data"):
        network.plot_fit()


def test_a_character_that_the_usual_font_lacks_is_found_in_another():
    from matplotlib.font_manager import findfont, get_font

    usual, *others = literal(["⌓"])["fontfamily"]  # in STIX and DejaVu Sans Mono, which come with Matplotlib
    assert usual == "sans-serif" and get_font(findfont(others[0])).get_char_index(ord("⌓"))
    with pytest.warns(UserWarning, match="No installed font"):
        literal(["\U00013460"])


def test_the_fit_has_a_panel_a_node_that_takes_in_a_curve_far_from_the_data(made_up):
    network = made_up(NAMES)
    for course in network.data.courses:
        course.values[:, 1:, 4] += 50
    figure = network.plot_fit(["_hidden", NAMES[3]])
    assert {"_hidden", NAMES[3], "NF-κB 0", "NF-κB 1"} < set(texts_in(saved(figure, "svg")))
    points, curve = figure.axes[0].lines[:2]
    np.testing.assert_array_equal(points.get_ydata(), network.data.courses[0].values[0, :, 4])
    low, high = figure.axes[0].get_ylim()
    assert low < curve.get_ydata().min() < 5 and high > 50


def test_many_experiments_get_more_panels_and_too_many_a_refusal(made_up):
    network = made_up([f"g{number}" for number in range(30)], courses=9, draws=0)
    assert len(network.plot_fit("g1").axes) == 2
    assert len(network.plot_fit("g1", experiments="g0 3").axes[0].lines) == 2
    with pytest.raises(InputError, match="60 panels"):
        network.plot_fit(network.names)
    with pytest.raises(InputError, match="Unknown experiment"):
        network.plot_fit("g1", experiments=["g0 33"])


@pytest.mark.parametrize("inches", [3.5, 7.2])
def test_a_comparison_keeps_names_whole_and_on_the_page(inches):
    edges = pd.DataFrame(
        {"source": NAMES, "target": NAMES[::-1], "weight_a": 1.0, "weight_b": 0.0, "probability": 0.9996}
    )
    figure = comparison_figure(edges, "_parental", "$resistant$", inches)
    texts = texts_in(saved(figure, "svg"))
    assert {"_parental", "$resistant$", ">0.99"} < set(texts) and all(
        "".join(name.split()) in "".join("".join(texts).split()) for name in NAMES
    )
    drawn = figure.get_tightbbox()
    assert drawn.x0 >= 0 and drawn.x1 <= inches and figure.axes[0].get_position().width > 0.2


def test_a_notebook_gets_the_verdict_the_diagram_and_the_edges_as_text(study):
    view = replace(study, names=("<b id=made>", *study.names[1:]))._repr_html_()
    assert "<b id=made>" not in view and "<script" not in view
    assert view.index("cannot tell") < view.index("<img") < view.index("ERK inhibits MEK")
    assert "<b id=made>" in texts_in(b64decode(re.search(r'base64,([^"]+)', view)[1]))


@pytest.mark.filterwarnings("ignore:No installed font")
@pytest.mark.parametrize("panels", [1, 4])
def test_long_names_in_wide_characters_stay_within_the_figure(made_up, panels):
    network = made_up([f"{'細胞外シグナル調節キナーゼ' * 3}{number}" for number in range(4)])
    figure = network.plot_fit(network.names[:panels])
    figure.savefig(BytesIO(), format="png", dpi=figure.dpi)  # with no warning for each character
    with warnings.catch_warnings(action="ignore"):
        boxes = [one.get_window_extent() for one in (*figure.subfigs[0].legends, *(ax.title for ax in figure.axes))]
    assert all(0 <= box.x0 < box.x1 <= figure.bbox.width for box in boxes)


def test_a_notebook_tells_of_contexts_the_prior_and_what_would_help(study):
    assert all(words in study._repr_html_() for words in ("BT20 and MCF7", "overruled RAF to ERK", "What would help"))
