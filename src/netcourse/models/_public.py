"""What the models that read public data share."""

from collections.abc import Collection
from pathlib import Path

from netcourse.core.errors import InputError, unknown


def public_file(folder: str | Path | None, path: str) -> Path:
    """A file of a folder that has the mirror's layout."""
    if folder is None or not Path(folder, path).is_file():
        raise InputError(f"{path} is not in {folder!r}. Set the option `folder` to a mirror of the public data.")
    return Path(folder, path)


def check_choice(option: str, value: object, choices: Collection[object]) -> None:
    """Refuse a value that the data set does not have."""
    if value not in choices:
        raise unknown(option, str(value), map(str, choices))
