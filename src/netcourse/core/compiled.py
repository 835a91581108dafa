"""The decorator for hot loops: Numba, with a cache that is safe to share."""

import hashlib
import inspect
import os
import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
from filelock import FileLock
from llvmlite import binding
from numba.core import event
from platformdirs import user_cache_path

from netcourse.core.clock import paused
from netcourse.core.fingerprint import fingerprint

# Sums may be reordered, so that they vectorise; NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz"}

_folders: set[Path] = set()


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function on first use, and keep the result on disk.

    It runs without the interpreter lock, and dividing by zero gives infinity or NaN, as in NumPy.
    """
    folder = _cache_folder(Path(inspect.getfile(function)))
    compiler = numba.njit(cache=folder is not None, nogil=True, error_model="numpy", fastmath=_FAST_MATH)
    if folder is None or numba.config.DISABLE_JIT:
        return cast(Function, compiler(function))
    _folders.add(folder)
    # Numba reads the setting when a function is decorated, so other packages' caches stay where they are.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return cast(Function, compiler(function))
    finally:
        numba.config.CACHE_DIR = previous


class _TakingTurns(event.Listener, threading.local):  # type: ignore[misc]
    """Of the jobs that start together, one compiles and the others load what it saved.

    The event "numba:compiler_lock" encloses looking in the cache, compiling and saving. It does not name the function,
    so the folders of all imported kernels are locked, in an order that every process shares. Events nest, and each
    thread counts its own.
    """

    def __init__(self) -> None:
        self._turns: list[ExitStack] = []

    def on_start(self, _: event.Event) -> None:
        with ExitStack() as turn:
            if not self._turns:
                for folder in sorted(_folders):
                    turn.enter_context(FileLock(folder / "lock"))
                turn.enter_context(paused())
            self._turns.append(turn.pop_all())

    def on_end(self, _: event.Event) -> None:
        if self._turns:  # empty if this module was imported in the middle of a compilation
            self._turns.pop().close()


event.register("numba:compiler_lock", _TakingTurns())


@cache
def _cache_folder(module: Path) -> Path | None:
    """None if there is nowhere to write."""
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("netcourse"))
    folder = root / _processor() / f"{module.stem}-{fingerprint([module])}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


@cache
def _processor() -> str:
    """Names the kind of processor, since nodes of several kinds may share one home folder."""
    features = hashlib.sha256(binding.get_host_cpu_features().flatten().encode()).hexdigest()[:8]
    return f"{binding.get_host_cpu_name()}-{features}"
