import re
from dataclasses import replace
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from tests.report import browsers

from netcourse import Network
from netcourse.io.writing import unescape
from netcourse.report.page import render

pytestmark = pytest.mark.browser
MARKED = "#diagram .marked"
IN_ITS_FRAME = """(() => {
    const [box, frame] = [e, document.getElementById("viewport")].map((one) => one.getBoundingClientRect());
    return box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom;
})()"""


@pytest.fixture(scope="module", params=[browsers.chromium, browsers.firefox])
def tab(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with request.param(downloads) as driver:
        yield browsers.Page(driver, downloads)


@pytest.fixture
def show(tab, tmp_path):
    """Open a report. Any error in the page, or any request over a network, fails the test."""

    def open_report(report, width=1280):
        path = tmp_path / "report.html"
        path.write_text(report if isinstance(report, str) else render(report), encoding="utf-8")
        tab.resize(width)
        tab.driver.get(path.as_uri())
        return tab

    tab.faults.clear()
    yield open_report
    requests = tab.driver.execute_script("return performance.getEntriesByType('resource').map((one) => one.name)")
    assert tab.faults == [] and [url for url in requests if not url.startswith(("data:", "blob:"))] == []


@pytest.fixture(scope="module")
def genes(made_up):
    """G1 acts on G2, and so on round to G60. The fit misses G33 by far in the second experiment."""
    network = made_up([f"G{number}" for number in range(1, 61)], courses=3)
    network.data.courses[1].values[0, 1:, 32] += 9
    return replace(network, diagnostics={"method": "bayes"})


@pytest.fixture(scope="module")
def report(genes):
    return render(genes)


def column(page, number, table="#edge-table"):
    return page.texts(f"{table} td:nth-child({number})")


def pairs(page):
    return sorted(zip(column(page, 1), column(page, 2), strict=True))


def label_pixels(page):
    return 12 * page.each("#diagram", "e.getScreenCTM().a")[0]


def test_a_search_marks_the_very_node_and_shows_only_its_edges(show, report):
    page = show(report)
    page.type("#search", "g5")
    assert page.texts(MARKED) == ["G5"] and page.each(MARKED, IN_ITS_FRAME) == [True] and label_pixels(page) >= 10
    assert pairs(page) == [("G4", "G5"), ("G5", "G6")] and page.count("#diagram .own .edge") == 2
    assert page.texts("#neighbours .name") == ["G4", "G6"] and set(page.texts("figcaption b")) == {"G5"}
    assert page.texts("#suggestions .name")[:2] == ["G50", "G51"]
    page.type("#search", "nothing")
    assert "No node has “nothing”" in page.find("#shown").text and pairs(page) == []


def test_a_click_and_a_search_are_one_filter_that_stays_in_sight(show, report):
    page = show(report)
    page.click("#diagram [aria-label=G7] text")
    assert page.value("#search") == "G7" and pairs(page) == [("G6", "G7"), ("G7", "G8")]
    page.type("#search", "G20")
    assert pairs(page) == [("G19", "G20"), ("G20", "G21")]
    page.each("#plots", "e.scrollIntoView()")
    assert 0 <= page.each("#shown", "e.getBoundingClientRect().top")[0] < 100 and "of G20" in page.find("#shown").text
    page.click("#only-neighbours")
    assert page.texts("#diagram .node") == ["G19", "G20", "G21"]
    page.click("#reset")
    assert page.count("#diagram .own .edge") == 60


def test_every_step_of_the_slider_changes_the_edges_and_agrees_with_the_table_of_edges(show, report, genes):
    page, edges = show(report), genes.edges.query("source != target")
    script = """const slider = document.getElementById("slider");
        return Array.from({length: Number(slider.max) + 1}, (_, position) => {
            slider.value = position;
            slider.dispatchEvent(new Event("input"));
            return [document.getElementById("shown").textContent, document.querySelectorAll("#diagram .edge").length];
        })"""
    steps = page.driver.execute_script(script)
    assert [drawn for _, drawn in steps] == list(range(1, 141))
    for caption, drawn in steps:
        assert (edges["score"] >= float(re.search(r"at least ([\d.]+\d)", caption)[1])).sum() == drawn


def test_edges_that_are_almost_certain_share_one_step_of_the_slider(show, made_up):
    network = replace(made_up("abcde"), diagnostics={"method": "bayes"})
    network.score[network.called] = [1, 1 - 1e-15, 0.99995, 0.9984, 0.8]
    page = show(network)
    page.each("#slider", "e.focus()")
    for key, shown in ((Keys.HOME, "3 edges with a probability of at least 0.999."), (Keys.ARROW_RIGHT, "4 edges")):
        page.press(key)
        assert page.find("#shown").text.startswith(shown)


def test_a_typed_threshold_gives_the_expected_number_of_false_edges(show, report, genes):
    page, scores = show(report), genes.edges.query("source != target and score >= 0.8")["score"]
    page.type("#threshold", "0.8")
    expected = (
        f"{len(scores)} edges with a probability of at least 0.8. Expected to be false: {(1 - scores).sum():.1f}."
    )
    assert page.find("#shown").text == expected and page.count("#diagram .edge") == len(scores)
    page.type("#threshold", "0")
    assert "140 of 3,540 edges" in page.find("#drawn").text and page.count("#diagram .uncalled") == 80


def test_the_table_sorts_numbers_by_size_and_names_naturally(show, made_up):
    page = show(made_up(["g10", "g2", "g1"]))
    page.click("#every-pair")
    page.click("#edge-table th:nth-child(4) button")
    weights = [float(text.replace("−", "-")) for text in column(page, 4)[:6]]
    assert weights == sorted(weights, reverse=True) and column(page, 4)[6:] == ["–"] * 3
    page.click("#edge-table th:nth-child(1) button")
    assert column(page, 1)[::3] == ["g1", "g2", "g10"]


def test_the_worst_fit_comes_first_and_its_line_is_inside_the_axes(show, report):
    page = show(report)
    errors = [float(text.split()[-1]) for text in page.texts("figcaption .hint")]
    assert errors == sorted(errors, reverse=True)
    assert (page.texts("figcaption b")[0], page.texts("figcaption .main")[0]) == ("G33", "G1 1")
    assert column(page, 1, "#node-errors")[0] == "G33"
    heights = page.each("figure .main .fit", "[...e.points].map((point) => point.y)")[0]
    assert min(heights) > 8 and max(heights) < 132 and len(set(heights)) > 5
    assert [page.count(f"#plots .{part}") for part in ("point", "fit", "band")] == [72, 12, 12]
    Select(page.find("#beside")).select_by_visible_text("G1 0")
    assert page.count("figure:first-child .fit") == 2


def test_the_picture_and_the_list_are_saved_as_filtered(show, made_up):
    network = made_up(["=1+1", 'a "b"\tc', "転写", "d", "e"])
    page = show(network)
    page.type("#search", "a")
    table = pd.read_csv(BytesIO(page.saved("#save-list", "shown-edges.tsv")), sep="\t")
    assert sorted(table["source"]) == ["'=1+1", 'a "b"\tc']
    both = table.assign(source=table["source"].map(unescape)).merge(network.edges, on=["source", "target"])
    assert len(both) == 2 and (both["score_x"] == both["score_y"]).all()
    page.click("#only-neighbours")
    texts = {
        text.text
        for text in ElementTree.fromstring(page.saved("#save-svg", "shown-network.svg")).iterfind(".//{*}text")
    }
    assert texts == {"=1+1", 'a "b" c', "転写", "activates", "inhibits"}
    picture = Image.open(BytesIO(page.saved("#save-png", "shown-network.png"))).convert("RGB")
    assert picture.width > 1000 and (np.array(picture) == (0x00, 0x72, 0xB2)).all(axis=2).any()


@pytest.mark.parametrize("cached", [True, False])
def test_controls_and_content_agree_after_going_back(show, report, tmp_path, cached):
    page = show(report)
    Select(page.find("#experiment")).select_by_visible_text("G1 2")
    page.type("#search", "G9")
    page.type("#threshold", "0.39")
    page.click("nav a[href='#fits']")
    before = page.find("#shown").text, pairs(page), page.texts("figcaption")
    (tmp_path / "other.html").write_text("Another page")
    page.driver.get((tmp_path / "other.html").as_uri())
    page.driver.back()
    if not cached:
        page.driver.refresh()
    assert (page.value("#search"), page.value("#threshold")) == ("G9", "0.39")
    assert page.texts("#experiment :checked") == page.texts("figcaption .main") == ["G1 2"]
    assert (page.find("#shown").text, pairs(page), page.texts("figcaption")) == before


def test_a_new_fit_in_the_same_file_starts_afresh(show, report, made_up, tmp_path):
    page = show(report)
    Select(page.find("#experiment")).select_by_visible_text("G1 2")
    (tmp_path / "report.html").write_text(render(made_up("abc")), encoding="utf-8")
    page.driver.refresh()
    assert page.value("#experiment") == "all" and page.count("figure") == 6


def test_a_print_has_every_shown_edge_in_whole_rows_named_plots_and_the_filters(show, report, genes):
    page = show(report)
    page.type("#threshold", "0.65")
    Select(page.find("#experiment")).select_by_visible_text("G1 1")
    sheets = page.printed()
    rows = re.findall(r"(G\d+) +(G\d+) +(?:activates|inhibits) .* to .* yes", "\n".join(sheets))
    shown = genes.edges.query("score >= 0.65")
    assert sorted(rows) == sorted(zip(shown["source"], shown["target"], strict=True)) and len(rows) > 40
    squeezed = ["".join(sheet.split()) for sheet in sheets]
    assert "atleast0.65" in "".join(squeezed) and "plotsinG11,theworst" in "".join(squeezed)
    assert all(
        "SourceTarget" in sheet for sheet in squeezed if re.search(r"G\d+G\d+(activates|inhibits)-?[−\d]", sheet)
    )
    names = [len(re.findall(r"G\d+error", sheet)) for sheet in squeezed]
    assert sum(names) == 12 and all(sheet.count("time") >= count for sheet, count in zip(squeezed, names, strict=True))
    assert len(column(page, 1)) == 15


def test_the_keyboard_reaches_a_node_and_keeps_its_place(show, report):
    page = show(report)
    page.each("#save-png", "e.focus()")
    page.press(Keys.TAB)
    assert page.focused("aria-label") == "G1"
    page.press(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ENTER)
    assert page.texts(MARKED) == ["G3"] == [page.focused("aria-label")]
    page.press(Keys.ESCAPE, Keys.TAB)
    assert page.focused("id") == "every-pair"
    page.each("#edge-table [aria-label='Next page']", "e.focus()")
    page.press(*[Keys.ENTER] * 5)
    assert page.focused("aria-label") == "Next page" and "46–60 of 60" in page.find("#edge-table .pager").text
    page.each("#edge-table tr:first-child td:first-child .name", "e.focus()")
    page.press(Keys.ENTER)
    assert page.focused("id") == "neighbours"


def test_the_diagram_cannot_be_dragged_away_and_one_button_shows_all(show, report):
    page = show(report)
    for _ in range(4):
        page.click("#zoom-in")
    page.each("#viewport", "e.scrollIntoView({block: 'center'})")
    for _ in range(8):
        ActionChains(page.driver, duration=0).drag_and_drop_by_offset(page.find("#viewport"), 350, 0).perform()
    assert page.each("#viewport", "e.scrollLeft") == [0] and page.value("#search") == ""
    assert not all(page.each("#diagram .node", IN_ITS_FRAME)) and page.find("#overflows").is_displayed()
    page.click("#zoom-whole")
    assert all(page.each("#diagram .node", IN_ITS_FRAME))


def test_a_phone_gets_legible_names_and_every_column(show, report, study):
    for shown in (report, study):
        page = show(shown, width=390)
        assert label_pixels(page) >= 10 and page.each("html", "e.scrollWidth <= e.clientWidth") == [True]
        assert max(page.each("td, .controls > *", "e.getBoundingClientRect().right")) <= 390
        assert all(cell.is_displayed() for cell in page.find("#edge-table tbody tr").find_elements("tag name", "td"))


def test_linked_pairs_contexts_and_the_prior_follow_the_search(show, study):
    page = show(study)
    assert page.texts("#link-table tbody tr:first-child td")[:3] == ["AKT", "MEK", "0.930"]
    assert page.texts("#difference-table td")[:4] == ["MEK", "RAF", "MCF7", "0.970"]
    assert page.texts("#overruled-table td")[:2] == ["RAF", "ERK"]
    assert [page.count(f"#diagram .{kind}") for kind in ("link", "regulates")] == [2, 1]
    page.type("#search", "S6")
    assert column(page, 1, "#link-table") == ["MEK"] and "trametinib" in page.find("#neighbours").text
    page.click("#show-links")
    assert page.count("#diagram .link") == 0


@pytest.mark.parametrize("source", [0, 30])
def test_a_diagram_that_outgrows_its_frame_opens_at_the_called_edges(show, genes, source):
    called = np.zeros_like(genes.called)
    called[source + 1 : source + 3, source] = True
    page = show(replace(genes, called=called, linked=0.9 * (genes.called | genes.called.T)), width=390)
    (node,), (frame,) = (
        page.each(one, "e.getBoundingClientRect()") for one in (f'[data-node="{source}"]', "#viewport")
    )
    assert frame["left"] < node["left"] < node["right"] < frame["right"]
    assert frame["top"] < node["top"] < node["bottom"] < frame["bottom"]


def test_a_drug_s_name_stays_whole_beside_a_long_list_of_effects(show, made_up):
    network = made_up([f"protein_{number}" for number in range(40)])
    page = show(replace(network, diagnostics={"treatment_targets": {"GSK1120212": network.names}}))
    lines = "(r => (r.selectNodeContents(e), r.getClientRects().length))(document.createRange())"
    assert page.each("#treatments td:first-child", lines) == [1]


def test_a_search_draws_the_linked_pairs_that_the_overview_has_no_room_for(show, made_up):
    page = show(replace(made_up("abcdefghijkl"), linked=np.full((12, 12), 0.9)))
    assert "30 of 54 linked pairs" in page.find("#drawn").text
    page.type("#search", "l")
    assert page.count("#diagram .link") == 9 and page.find("#drawn").text == ""


def test_names_stay_text(show, made_up):
    names = ["</script><b id=made>", '"><i id=made>', "{{ 7 * 7 }} & <!--", "__proto__"]
    network = made_up(names)
    data = replace(network.data, notes=(names[0],), time_unit=names[1])
    diagnostics = {"warnings": names, "model": names[1], "treatment_targets": {names[0]: names}}
    page = show(replace(network, data=data, diagnostics=diagnostics))
    assert sorted(column(page, 1)) == sorted(names)
    page.type("#search", names[0])
    assert page.count("#made") == 0 and page.each(MARKED, "e.ariaLabel") == names[:1]


@pytest.mark.parametrize("calls", [3, 0])
def test_a_method_that_gives_only_calls_is_drawn_unsigned(show, made_up, calls):
    full = made_up("abc")
    page = show(replace(Network.of(full.names, called=full.called & bool(calls)), data=full.data))
    assert page.count("#diagram .regulates") == calls and page.count("#plots .point") == 36
    assert not page.find("#threshold").is_displayed()


def test_in_a_large_network_any_node_gets_a_diagram_of_its_own(show, made_up):
    page = show(made_up([f"G{number}" for number in range(1000)], courses=3, draws=0))
    assert "of 1,000 nodes" in page.find("#drawn").text and page.count("*") < 5000
    absent = next(name for number in range(1, 999) if (name := f"G{number}") not in page.texts("#diagram .node"))
    page.type("#search", absent)
    assert page.texts(MARKED) == [absent] and page.count("#diagram .edge") == len(pairs(page)) == 2
    assert page.texts("figcaption b") == [absent] * 3


def test_a_node_that_was_no_candidate_is_not_said_to_act_on_nothing(show, made_up):
    network = made_up("abc")
    network.called[:, 2], network.flag[:2, 2] = False, "forbidden"
    page = show(network)
    assert all("Only 2 of the 3 nodes were allowed" in page.texts(part)[0] for part in ("#trust", "#paper"))
    for node, untested in (("c", True), ("b", False)):
        page.type("#search", node)
        assert ("Not tested" in page.texts("#neighbours")[0]) == untested
