"""The CPU time of making the report and, with `--browser`, of opening and using it in Chromium.

The fit of 2,000 nodes takes about ten minutes, and naming fewer regulators would shrink the page but not that time.
So `--fits FOLDER` keeps the fits for the next run.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import netcourse
from benchmarks.tables import print_table
from netcourse.analysis import views
from netcourse.io.folder import REPORT
from netcourse.io.record import load, save
from netcourse.models._noise import add_noise
from netcourse.models.sparse_sigmoid import simulate

SIZES = 10, 100, 2000
CONTROLS = [  # an element, its new value, and the event that a reader's use of it sends
    *(("search", text, "input") for text in ("1", "x1", "")),
    *(("threshold", text, "input") for text in ("0.9", "0")),
    ("every-pair", "", "click"),
    ("edge-table th:nth-child(1) button", "", "click"),
    ("slider", "5", "input"),
    ("experiment", "1", "change"),
    ("reset", "", "click"),
]
_USE = """const [selector, value, event, done] = arguments, control = document.querySelector(`#${selector}`);
    if (event === "click") control.click();
    else Object.assign(control, { value }).dispatchEvent(new Event(event));
    requestAnimationFrame(() => requestAnimationFrame(done));"""


def fitted(nodes: int) -> netcourse.Network:
    """Ten courses of 21 times, as in DREAM4. Up to 100 of the nodes are regulators."""
    rng = np.random.default_rng(0)
    data = add_noise(simulate(rng, nodes=nodes, courses=10, points=21).data, rng, 0.1)
    return netcourse.infer(data, "bayes", regulators=data.nodes[:100], checks=False)


def page_seconds(page: Path) -> tuple[float, float]:
    """The time of the page's own thread until all is drawn, and that of the slowest control."""
    from tests.report.browsers import Page, chromium

    with chromium(page.parent) as driver:
        Page(driver, page.parent).resize(1280)
        driver.execute_cdp_cmd("Performance.enable", {})  # starts the clock
        driver.get(page.as_uri())

        def spent(selector: str, value: str, event: str) -> float:
            driver.execute_async_script(_USE, selector, value, event)
            metrics = driver.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

        totals = [spent(*control) for control in [("reset", "", "click"), *CONTROLS]]
    return totals[0], np.diff(totals).max()


def rows(folder: Path, fits: Path, browser: bool) -> Iterator[list[object]]:
    views(fitted(SIZES[0]))  # imports and compiles
    for nodes in SIZES:
        if not (record := fits / f"{nodes}.npz").exists():
            save(fitted(nodes), record, {})
        network = load(record)
        began = time.process_time()
        page = views(network)[REPORT]
        row = [nodes, time.process_time() - began, len(page) / 1e6]
        (folder / REPORT).write_bytes(page)
        yield [*row, *(page_seconds(folder / REPORT) if browser else ())]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browser", action="store_true")
    parser.add_argument("--fits", type=Path)
    arguments = parser.parse_args()
    browser = arguments.browser
    header = ["Nodes", "Report and picture, s", "Page, MB", *["Opening, s", "Slowest control, s"] * browser]
    with tempfile.TemporaryDirectory() as scratch:
        (fits := arguments.fits or Path(scratch)).mkdir(parents=True, exist_ok=True)
        print_table(header, rows(Path(scratch), fits, browser))
