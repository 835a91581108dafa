"""Phrases for messages."""

from collections.abc import Iterable

_LISTED = 6


def listed(names: Iterable[str]) -> str:
    """The first few names, and how many more there are.

    >>> listed("ABCDEFGH")
    'A, B, C, D, E, F and 2 more'
    """
    names = list(names)
    return ", ".join(names[:_LISTED]) + (f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else "")


def counted(count: int, noun: str) -> str:
    """A number and its noun.

    >>> counted(1, "edge"), counted(2000, "node")
    ('1 edge', '2,000 nodes')
    """
    return f"{count:,} {noun}{'s' * (count != 1)}"
