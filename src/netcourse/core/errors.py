"""The error that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches

_NAMES_SHOWN = 20


class InputError(ValueError):
    """Data or a request that cannot be used. The message names the cause and the remedy."""


class TooManyNodes(InputError):
    """More nodes than a method takes."""

    @classmethod
    def check(cls, method: str, nodes: int, most: int, remedy: str = "Keep the nodes that vary most.") -> None:
        if nodes > most:
            raise cls(f"{method} takes up to {most} nodes, not {nodes}. {remedy}")


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not one of `known`.

    >>> print(unknown("node", "ERK1", ["ERK", "AKT"]))
    Unknown node 'ERK1'. Did you mean 'ERK'? Choose from: ERK, AKT.
    """
    names = list(known)
    folded = {candidate.casefold(): candidate for candidate in names}
    hint = "".join(f" Did you mean {folded[m]!r}?" for m in get_close_matches(name.casefold(), folded, n=1))
    listed = ", ".join(names[:_NAMES_SHOWN]) + (" and others" if len(names) > _NAMES_SHOWN else "")
    choice = f"Choose from: {listed}." if names else "There are none to choose from."
    return InputError(f"Unknown {kind} {name!r}.{hint} {choice}")
