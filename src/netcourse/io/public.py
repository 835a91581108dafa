"""Public data sets, fetched by a pinned manifest. docs/public-data.md gives their sources and credit.

A `source` is a mirror, as a folder or a base URL, or None for the pinned addresses. The Snakefile imports this module,
so it imports little.
"""

import csv
import hashlib
import shutil
import threading
import zipfile
from contextlib import suppress
from http import HTTPStatus
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from netcourse.core.errors import InputError, unknown

UPSTREAM = "https://raw.githubusercontent.com"
_PROBE_SECONDS = 3.0
_DOWNLOAD_SECONDS = 60.0
_ATTEMPTS = 5
_LONGEST_WAIT_SECONDS = 120.0

Source = str | Path | None


class PinnedFile(NamedTuple):
    """A row of the manifest. `digest_of` is "bytes", or "table" where white space may differ between copies.

    A `repository_path` such as `x.zip!name` is a member of an archive, which a mirror holds unpacked.
    """

    dataset: str
    path: str
    digest_of: str
    sha256: str
    repository: str
    commit: str
    repository_path: str
    licence: str
    credit: str

    def address(self, source: Source) -> str | Path:
        """A URL, or a path in a mirror folder."""
        if source is None:
            return f"{UPSTREAM}/{self.repository}/{self.commit}/{quote(self.repository_path.partition('!')[0])}"
        if urlsplit(str(source)).scheme in ("http", "https"):
            return f"{str(source).rstrip('/')}/{quote(self.path)}"
        return Path(source).expanduser() / self.path

    def matches(self, file: Path) -> bool:
        content = file.read_bytes()
        if self.digest_of == "table":
            content = b"\n".join(b"\t".join(cells) for line in content.splitlines() if (cells := line.split()))
        return hashlib.sha256(content).hexdigest() == self.sha256


_ROWS = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
MANIFEST = tuple(PinnedFile(**row) for row in csv.DictReader(_ROWS, delimiter="\t"))
DATASETS = tuple(dict.fromkeys(pinned.dataset for pinned in MANIFEST))

_silent_hosts: set[str] = set()


def files(dataset: str) -> list[str]:
    """The paths of a data set's files, within a mirror and within the folder that `fetch` fills."""
    return [pinned.path for pinned in _pinned(dataset)]


def checksums(dataset: str) -> dict[str, str]:
    """The pinned digest of each file."""
    return {pinned.path: pinned.sha256 for pinned in _pinned(dataset)}


def reachable(dataset: str, source: Source) -> bool:
    """Whether a mirror folder has all the files, or a server answers for the first within three seconds."""
    addresses = [pinned.address(source) for pinned in _pinned(dataset)]
    if isinstance(addresses[0], str):
        return _answers(addresses[0])
    return all(Path(address).is_file() for address in addresses)


def fetch(dataset: str, folder: str | Path, source: Source, under: str = "") -> None:
    """Put a data set's files in `folder`. Each appears once it matches its checksum, and is never fetched again.

    Args:
        under: Fetch only the files whose paths begin with this.
    """
    for pinned in _pinned(dataset):
        file = Path(folder, pinned.path)
        if not pinned.path.startswith(under) or (file.is_file() and pinned.matches(file)):
            continue
        file.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as staging:
            _copy(address := pinned.address(source), staged := Path(staging, file.name))
            if source is None and (member := pinned.repository_path.partition("!")[2]):
                staged.write_bytes(zipfile.Path(BytesIO(staged.read_bytes()), member).read_bytes())
            if not pinned.matches(staged):
                raise InputError(f"{address} does not match its pinned checksum. Use a mirror with the original file.")
            staged.replace(file)


def _pinned(dataset: str) -> list[PinnedFile]:
    if dataset not in DATASETS:
        raise unknown("public data set", dataset, DATASETS)
    return [pinned for pinned in MANIFEST if pinned.dataset == dataset]


def _copy(address: str | Path, file: Path) -> None:
    try:
        if isinstance(address, Path):
            shutil.copyfile(address, file)
        else:
            _download(address, file)
    except OSError as error:
        raise InputError(f"{address} could not be fetched: {error}. Try again, or use another mirror.") from error


def _download(url: str, file: Path) -> None:
    """A broken connection or a busy server is tried again, after 1, 2, 4 and 8 seconds or as long as it asks."""
    from pooch import HTTPDownloader
    from requests import HTTPError, RequestException
    from tenacity import Retrying, retry_if_exception, stop_after_attempt
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    def passing(error: BaseException) -> bool:
        if isinstance(error, HTTPError) and error.response is not None:
            return _is_busy(error.response.status_code)
        return isinstance(error, RequestException)

    def wait(state: Any) -> float:
        response, seconds = state.outcome.exception().response, 2 ** (state.attempt_number - 1)
        if response is not None:
            with suppress(InvalidHeader):
                seconds = Retry().get_retry_after(response.raw) or seconds
        return float(min(seconds, _LONGEST_WAIT_SECONDS))

    retrying = Retrying(retry=retry_if_exception(passing), wait=wait, stop=stop_after_attempt(_ATTEMPTS), reraise=True)
    retrying(HTTPDownloader(timeout=_DOWNLOAD_SECONDS), url, str(file), None)


def _is_busy(status: int) -> bool:
    return status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS) or status >= 500


def _answers(url: str) -> bool:
    """Asks from a thread, since no timeout covers looking up a name. A host that stays silent is waited for once."""
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import Request, urlopen

    answered = threading.Event()

    def ask() -> None:
        with suppress(OSError, HTTPException):
            try:
                response = urlopen(Request(url, method="HEAD"), timeout=2 * _PROBE_SECONDS)
            except HTTPError as refusal:
                response = refusal
            with response:
                if response.status == HTTPStatus.OK or _is_busy(response.status):
                    answered.set()

    host = urlsplit(url).netloc
    if host not in _silent_hosts:
        probe = threading.Thread(target=ask, daemon=True)
        probe.start()
        probe.join(_PROBE_SECONDS)
        if probe.is_alive():
            _silent_hosts.add(host)
    return answered.is_set()
