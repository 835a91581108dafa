import shutil
from dataclasses import replace

import pytest

from netcourse import Network
from netcourse.report.page import render

pytestmark = pytest.mark.browser
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or pytest.fail("These tests need chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Open a network's report. Any error in the page, or any request beyond the file, fails the test."""
    page, path, faults = browser.new_page(offline=True), tmp_path / "report.html", []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def open_report(network):
        path.write_text(render(network), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert faults == []


def column(page, number):
    return page.locator(f"#edges td:nth-child({number})").all_inner_texts()


def test_the_slider_moves_the_diagram_and_the_table(show, made_up):
    page = show(made_up("abcd"))
    assert [page.locator(f"#diagram .{sign}").count() for sign in ("up", "down")] == [2, 2]
    for position, uncalled in ((9, 5), (1, 0), (0, 0)):
        page.locator("#threshold").fill(str(position))
        assert page.locator("#diagram .edge").count() == len(column(page, 1)) == position
        assert page.locator("#diagram .uncalled").count() == uncalled
    page.click("#calls")
    assert column(page, 7) == ["yes"] * 4


def test_the_table_sorts_and_filters(show, made_up):
    page = show(made_up(["g10", "g2", "g1"]))
    page.check("#every-pair")
    page.click("text=Weight >> nth=-1")
    weights = [float(text.replace("−", "-")) for text in column(page, 4)]
    assert len(weights) == 9 and weights == sorted(weights)
    page.click("th[data-key=sourceName]")
    page.click("th[data-key=sourceName]")
    assert column(page, 1)[::3] == ["g10", "g2", "g1"]
    page.fill("#edge-search", "G2")
    assert len(column(page, 1)) == 5


def test_a_click_singles_out_a_node(show, made_up):
    page = show(made_up("abcd"))
    page.locator("#diagram .node").first.click()
    assert sorted(zip(column(page, 1), column(page, 2), strict=True)) == [("a", "b"), ("d", "a")]


def test_each_node_has_its_data_its_fit_and_its_band(show, made_up):
    page = show(made_up("abc"))
    assert [page.locator(f"#plots .{part}").count() for part in ("point", "fit", "band")] == [18, 3, 3]
    page.select_option("#reference", "1")
    assert page.locator("#plots .fit").count() == 6


def test_names_stay_text(show, made_up):
    names = ["</script><b id=made>", '"><i id=made>', "{{ 7 * 7 }} & <!--", "__proto__"]
    network = made_up(names)
    data = replace(network.data, notes=(names[0],), time_unit=names[1])
    page = show(replace(network, data=data, diagnostics={"warnings": names, names[0]: names[1]}))
    assert page.locator("#made").count() == 0
    assert sorted(column(page, 1)) == sorted(names)


def test_a_method_that_gives_only_calls_is_drawn_unsigned(show, made_up):
    full = made_up("abc")
    page = show(replace(Network.of(full.names, called=full.called), data=full.data))
    assert page.locator("#diagram .unsigned").count() == 3
    assert page.locator("#plots .point").count() == 18


def test_a_thousand_nodes_stay_usable(show, made_up, tmp_path):
    page = show(made_up([f"G{number}" for number in range(1000)], courses=20, draws=0))
    assert (tmp_path / "report.html").stat().st_size < 8e6
    assert page.locator("#diagram .edge").count() == 1000
    page.locator("#threshold").fill("5000")
    assert page.locator("*").count() < 20_000
    page.click("#calls")
    page.fill("#edge-search", "G777")
    assert sorted(column(page, 1)) == ["G776", "G777"]
    page.fill("#node-search", "G777")
    assert page.locator("figcaption").all_inner_texts() == ["G777"]
