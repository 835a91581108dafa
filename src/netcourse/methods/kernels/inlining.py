"""The decorator for a kernel's own parts."""

from collections.abc import Callable
from typing import Any, cast

import numba


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function only inside the kernel that calls it.

    Numba optimises a kernel again in each kernel above it, so fewer levels shorten the first run.
    """
    return cast(Function, numba.njit(inline="always")(function))
