"""How much input is taken. Each limit lies above real studies, and is checked before the memory is spent."""

from netcourse.core.errors import InputError

MOST = {
    "bytes": 1_000_000_000,
    "rows": 5_000_000,
    "columns": 500_000,
    "values": 250_000_000,
    "experiments": 50_000,
}


def check_limit(count: int, kind: str, origin: str, remedy: str = "Keep only the part that you need.") -> None:
    """Refuse more of a kind than `MOST` allows."""
    if count > MOST[kind]:
        raise InputError(f"{origin} has more than {MOST[kind]:,} {kind}, which is the limit. {remedy}")
