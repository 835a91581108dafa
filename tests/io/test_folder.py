"""A folder of results survives an interruption at any moment."""

import itertools
import os
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest

import netcourse
from netcourse import InputError, Network
from netcourse.io.folder import check_folder, write_folder


def write(folder, node):
    check_folder(folder, [])
    write_folder(Network.of([node, "b"], called=np.ones((2, 2), bool)), {"report.html": node.encode()}, {}, folder)


def versions(folder):
    """Which run each file that can be told apart came from."""
    files = [path for path in folder.glob("*.*") if path.suffix in (".tsv", ".html", ".sif", ".graphml")]
    found = {path.name: "newer" in path.read_text() for path in files}
    record = folder / "fit.npz"
    return found | ({record.name: "newer" in netcourse.load(record).names} if record.exists() else {})


def interrupted(folder, number, renames):
    """Whether a process that got this signal after so many renames was stopped by it."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] != 0
    status, replace, count = 1, Path.replace, itertools.count(1)

    def replace_and_signal(source, target):
        moved = replace(source, target)
        if next(count) == renames:
            os.kill(os.getpid(), number)
        return moved

    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        Path.replace = replace_and_signal
        write(folder, "newer")
        status = 0
    finally:
        os._exit(status)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_a_signal_between_renames_mixes_nothing_and_the_next_run_succeeds(number, tmp_path):
    write(tmp_path / "first", "earlier")
    names = {path.name for path in (tmp_path / "first").iterdir()}
    for renames in range(1, 2 * len(names) + 1):
        folder = shutil.copytree(tmp_path / "first", tmp_path / str(renames))
        assert interrupted(folder, number, renames)
        assert len(set(versions(folder).values())) <= 1
        if number != signal.SIGKILL:
            assert {path.name for path in folder.iterdir()} == names
        write(folder, "newer")
        assert {path.name for path in folder.iterdir()} == names and all(versions(folder).values())


@pytest.mark.parametrize("remains", [b"", bytes(4096)], ids=["empty", "zeros"])
def test_a_record_that_a_crash_emptied_is_replaced_as_its_message_advises(remains, tmp_path):
    write(tmp_path, "earlier")
    (tmp_path / "fit.npz").write_bytes(remains)
    with pytest.raises(InputError, match="infer` again"):
        netcourse.load(tmp_path)
    write(tmp_path, "newer")
    assert all(versions(tmp_path).values())


def test_someone_else_s_archive_is_kept_and_named(tmp_path):
    np.savez(tmp_path / "fit.npz", mine=[1])
    with pytest.raises(InputError, match=r"would replace .*fit\.npz"):
        write(tmp_path, "newer")
