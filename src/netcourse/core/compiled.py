"""The decorator for hot loops: Numba, with a cache that is safe to share."""

import hashlib
import inspect
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
from filelock import FileLock
from llvmlite import binding
from numba.core.compiler_lock import global_compiler_lock
from platformdirs import user_cache_path

from netcourse.core.clock import paused
from netcourse.core.fingerprint import fingerprint

# Sums may be reordered, so that they vectorise; NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz"}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function on first use, and keep the result on disk.

    It runs without the interpreter lock, and dividing by zero gives infinity or NaN, as in NumPy.
    """
    folder = _cache_folder(Path(inspect.getfile(function)))
    compiler = numba.njit(cache=folder is not None, nogil=True, error_model="numpy", fastmath=_FAST_MATH)
    if folder is None or numba.config.DISABLE_JIT:
        return cast(Function, compiler(function))
    # Numba reads the setting when a function is decorated, so other packages' caches stay where they are.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher = compiler(function)
    finally:
        numba.config.CACHE_DIR = previous
    compile_unguarded = dispatcher.compile

    def compile_once(signature: Any) -> Any:
        # Of the jobs that start together, one compiles and the others load what it saved.
        with global_compiler_lock, _lock(folder, os.getpid()), paused():
            return compile_unguarded(signature)

    dispatcher.compile = compile_once
    return cast(Function, dispatcher)


@cache
def _lock(folder: Path, process: int) -> Any:
    """One for each process, since a forked child cannot use its parent's."""
    return FileLock(folder / "lock")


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
