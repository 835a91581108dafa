"""Downloads are tested against folders and loopback servers of our own."""

import hashlib
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from netcourse import InputError
from netcourse.io import public

CONTENTS = {"toy/levels.bin": ("bytes", b"\x00\x01 levels"), "toy/edge list.tsv": ("table", b"a\tb\nb\tc")}


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A folder that holds the only data set of the manifest."""
    manifest = []
    for path, (kind, content) in CONTENTS.items():
        for place in (path, f"owner/repo/abc/data/{path}"):
            (tmp_path / "mirror" / place).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "mirror" / place).write_bytes(content)
        digest = hashlib.sha256(content).hexdigest()
        manifest.append(public.PinnedFile("toy", path, kind, digest, "owner/repo", "abc", f"data/{path}", "", ""))
    monkeypatch.setattr(public, "MANIFEST", manifest)
    monkeypatch.setattr(public, "DATASETS", ("toy",))
    monkeypatch.setattr(public, "_silent_hosts", set())
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "mirror"


@pytest.fixture(params=["folder", "url", "upstream"])
def source(request, mirror, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=mirror)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(public, "UPSTREAM", url)
        yield {"folder": str(mirror), "url": f"{url}/", "upstream": None}[request.param]
        server.shutdown()


def files_in(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_files_arrive_from_every_kind_of_source(source, tmp_path):
    assert public.reachable("toy", source)
    public.fetch("toy", tmp_path / "out", source)
    assert files_in(tmp_path / "out") == {path: CONTENTS[path][1] for path in public.files("toy")}


def test_a_wrong_checksum_is_an_error_and_leaves_no_file(source, mirror, tmp_path):
    for file in mirror.rglob("*.tsv"):
        file.write_bytes(b"a\tb\nc\tb")
    with pytest.raises(InputError, match="checksum"):
        public.fetch("toy", tmp_path / "out", source)
    assert not list((tmp_path / "out").iterdir())


def test_a_missing_file_is_out_of_reach(source, mirror, tmp_path):
    for file in list(mirror.rglob("*.bin")):
        file.unlink()
    assert not public.reachable("toy", source)
    with pytest.raises(InputError, match=r"levels\.bin could not be fetched"):
        public.fetch("toy", tmp_path / "out", source)


def test_a_table_may_differ_in_white_space_and_a_damaged_copy_is_replaced(mirror, tmp_path):
    (mirror / "toy/edge list.tsv").write_bytes(b"a b \r\n\r\nb\tc\r\n")
    public.fetch("toy", tmp_path / "out", mirror)
    (tmp_path / "out/toy/levels.bin").write_bytes(b"damaged")
    public.fetch("toy", tmp_path / "out", mirror)
    assert files_in(tmp_path / "out") == files_in(mirror / "owner/repo/abc/data") | {
        "toy/edge list.tsv": b"a b \r\n\r\nb\tc\r\n"
    }


def test_a_silent_server_is_asked_only_once(mirror, monkeypatch):
    monkeypatch.setattr(public, "_PROBE_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert not any(public.reachable("toy", f"http://127.0.0.1:{silent.getsockname()[1]}") for _ in range(3))
        silent.accept()[0].close()
        silent.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent.accept()


@pytest.mark.parametrize("dataset", public.DATASETS)
def test_the_mirror_matches_the_manifest(public_data, dataset, tmp_path):
    public.fetch(dataset, tmp_path, public_data)
    assert sorted(files_in(tmp_path)) == sorted(public.files(dataset))
