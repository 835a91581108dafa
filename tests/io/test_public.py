"""Downloads are tested against folders and loopback servers of our own."""

import hashlib
import socket
import threading
import time
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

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


@pytest.fixture
def unreliable(mirror, monkeypatch):
    """A server that first gives the `faults` listed for a file, and notes each request and each wait."""
    state = SimpleNamespace(faults={}, requests=[], waits=[])

    class Handler(SimpleHTTPRequestHandler):
        def send_head(self):
            state.requests.append(suffix := self.path.rpartition(".")[2])
            if not state.faults.get(suffix):
                return super().send_head()
            fault = state.faults[suffix].pop(0)
            self.send_response(200 if fault == "cut short" else fault)
            self.send_header("Content-Length", "9" if fault == "cut short" else "0")
            if fault == 429:
                self.send_header("Retry-After", "7")
            return self.end_headers()

    monkeypatch.setattr(time, "sleep", state.waits.append)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=mirror)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        state.url = f"http://127.0.0.1:{server.server_port}"
        yield state
        server.shutdown()


def files_in(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_files_arrive_from_every_kind_of_source(source, tmp_path):
    assert public.reachable("toy", source)
    public.fetch("toy", tmp_path / "out", source)
    assert files_in(tmp_path / "out") == {path: CONTENTS[path][1] for path in public.files("toy")}


def test_a_member_of_an_archive_is_unpacked(source, mirror, tmp_path, monkeypatch):
    member = public.MANIFEST[0]._replace(repository_path="all.zip!inner/levels.bin")
    monkeypatch.setattr(public, "MANIFEST", [member])
    with zipfile.ZipFile(mirror / "owner/repo/abc/all.zip", "w") as archive:
        archive.writestr("inner/levels.bin", CONTENTS[member.path][1])
    public.fetch("toy", tmp_path / "out", source)
    assert files_in(tmp_path / "out") == {member.path: CONTENTS[member.path][1]}


def test_a_wrong_checksum_is_an_error_and_that_file_is_not_kept(source, mirror, tmp_path):
    for file in mirror.rglob("*.tsv"):
        file.write_bytes(b"a\tb\nc\tb")
    with pytest.raises(InputError, match="checksum"):
        public.fetch("toy", tmp_path / "out", source)
    assert list(files_in(tmp_path / "out")) == ["toy/levels.bin"]


def test_a_passing_fault_is_tried_again_after_the_wait_that_the_server_asks(unreliable, tmp_path):
    unreliable.faults["tsv"] = [503, 429, "cut short"]
    public.fetch("toy", tmp_path / "out", unreliable.url)
    assert files_in(tmp_path / "out") == {path: content for path, (_, content) in CONTENTS.items()}
    assert unreliable.waits == [1, 7, 4]


@pytest.mark.parametrize(("status", "attempts"), [(429, 5), (404, 1)])
def test_a_lasting_fault_keeps_the_files_that_were_verified(status, attempts, unreliable, tmp_path):
    unreliable.faults["tsv"] = [status] * attempts
    with pytest.raises(InputError, match=str(status)):
        public.fetch("toy", tmp_path / "out", unreliable.url)
    public.fetch("toy", tmp_path / "out", unreliable.url)
    assert unreliable.requests == ["bin", *["tsv"] * (attempts + 1)]


def test_a_busy_server_is_within_reach(unreliable):
    unreliable.faults["bin"] = [429]
    assert public.reachable("toy", unreliable.url)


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
