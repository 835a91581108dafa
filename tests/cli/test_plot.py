import time
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

from netcourse.cli.console import showing_progress
from netcourse.core.parallel import report_progress
from netcourse.core.progress import step

INFER = ("infer", "example/courses.csv", "--method", "mra-direct")


@pytest.fixture
def fit(command):
    command("example")
    assert command(*INFER, "--no-report").status == 0


def files():
    return {path.name for path in Path("network").iterdir()}


def test_no_report_skips_the_page_and_the_picture_and_leaves_no_stale_ones(command, fit):
    bare = files()
    command(*INFER)
    assert files() - bare == {"report.html", "network.png"}
    assert "report.html" not in command(*INFER, "--no-report").out and files() == bare
    assert "Drop either" in command(*INFER, "--no-report", "--leave-out", 1).err


def test_a_user_s_own_picture_is_never_replaced(command, fit):
    Image.new("RGB", (4, 4)).save("network/network.png")
    assert "would replace" in command(*INFER).err and Image.open("network/network.png").size == (4, 4)


def test_figures_have_a_journal_s_width_and_an_earlier_one_stays(command, fit):
    for options in (["--width", "double"], ["--width", "single", "--courses", "ERK,MEK"]):
        assert command("plot", "network", *options).status == 0
    pages = [PdfReader(f"network/{name}.pdf").pages[0] for name in ("figure", "figure-2")]
    assert [round(page.mediabox.width / 72 * 25.4) for page in pages] == [183, 89]
    assert all("ERK" in page.extract_text() for page in pages)
    command("plot", "network/fit.npz", "--node", "RAF", "--width", "127mm", "--out", "new/raf.PNG")
    assert Image.open("new/raf.PNG").width == 1500


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--node", "erk1"], "Did you mean 'ERK'"),
        (["--courses", "ERK,AKT"], "Unknown node 'AKT'"),
        (["--courses", "ERK", "--node", "ERK"], "one figure at a time"),
        (["--compare", "a", "b", "--threshold", "0"], "one figure at a time"),
        (["--compare", "BT20", "MCF7"], "only one context"),
        (["--experiment", "vehicle"], "--courses A,B"),
        (["--out", "network/edges.tsv"], "must end in"),
        (["--width", "1e9"], "millimetres"),
        (["--threshold", "nan"], "must be a number"),
    ],
)
def test_a_bad_request_gets_a_message_and_writes_nothing(command, fit, arguments, cause):
    before, outcome = files(), command("plot", "network", *arguments)
    assert outcome.status == 1 and cause in outcome.err and files() == before


def test_a_slow_step_shows_progress_in_a_log_even_if_it_counts_nothing(monkeypatch, capsys):
    monkeypatch.setattr("netcourse.cli.console._SECONDS_TO_FIRST_LINE", 0.05)

    def next_line():
        for _ in range(1000):
            time.sleep(0.01)
            if line := capsys.readouterr().err.strip():
                return line
        return None

    with showing_progress():
        with step("Reading"):
            assert next_line() == "Reading..."
        with step("Fitting"):
            report_progress("Searching", 3, 8)
            assert next_line() == "Searching: 3 of 8"
