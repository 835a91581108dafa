"""Infer signed, directed networks from time courses."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from netcourse.api import infer
    from netcourse.core.courses import Course, TimeCourses
    from netcourse.core.errors import InputError
    from netcourse.core.network import Network
    from netcourse.io.reading import read
    from netcourse.io.record import load
    from netcourse.planning.comparison import compare

__version__ = "0.1.0"
__all__ = ["Course", "InputError", "Network", "TimeCourses", "compare", "infer", "load", "read"]

# Imported on first use, so that `netcourse --help` and small workflow jobs start quickly.
_HOMES = {
    "Course": "core.courses",
    "InputError": "core.errors",
    "Network": "core.network",
    "TimeCourses": "core.courses",
    "compare": "planning.comparison",
    "infer": "api",
    "load": "io.record",
    "read": "io.reading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'netcourse' has no attribute {name!r}")
    return getattr(import_module(f"netcourse.{_HOMES[name]}"), name)
