"""Record what made the results: config, seed, commit and the versions in the jobs' environment."""

import json
import platform
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from netcourse import __version__
from pipeline.job import run

_ROOT = Path(__file__).parents[1]


def current_commit() -> str | None:
    """The checkout's commit, or the one that pip installed from a git URL. A wheel has only its version."""
    with suppress(OSError, subprocess.CalledProcessError, metadata.PackageNotFoundError):
        if (_ROOT / ".git").exists():
            command = ["git", "--no-optional-locks", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
            return subprocess.run(command, cwd=_ROOT, capture_output=True, text=True, check=True).stdout.strip()
        origin = json.loads(metadata.distribution("netcourse").read_text("direct_url.json") or "{}")
        commit: str | None = origin.get("vcs_info", {}).get("commit_id")
        return commit
    return None


def provenance(record: str, settings: Mapping[str, Any], commit: str | None) -> None:
    # Where a package is found twice, the first on the path is the one that is imported.
    packages = {package.name: package.version for package in reversed(list(metadata.distributions()))}
    content = {
        "netcourse": __version__,
        "commit": commit,
        "seed": settings["seed"],
        "python": platform.python_version(),
        "platform": platform.platform(),
        "packages": dict(sorted(packages.items())),
        "config": settings,
    }
    Path(record).write_text(json.dumps(content, indent=1), encoding="utf-8")


if __name__ == "__main__":
    run(provenance, globals())
