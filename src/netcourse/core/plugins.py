"""Finds methods and models by name: ours, those of installed packages, and `module:function`."""

import inspect
import pkgutil
from annotationlib import Format
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from netcourse.core.errors import InputError, unknown


@dataclass(frozen=True)
class Registry:
    """Our `package.some_name` is known as "some-name". Other packages add entry points in the group `package`."""

    kind: str
    package: str
    function: str

    @cached_property
    def built_in(self) -> dict[str, str]:
        """Our own names, each with its `module:function`."""
        modules = pkgutil.iter_modules([str(Path(__file__).parents[1] / self.package.partition(".")[2])])
        return {
            module.name.replace("_", "-"): f"{self.package}.{module.name}:{self.function}"
            for module in modules
            if not module.ispkg and not module.name.startswith("_")
        }

    @cached_property
    def _installed(self) -> dict[str, str]:
        from importlib.metadata import entry_points

        return {entry.name: entry.value for entry in entry_points(group=self.package)}

    def names(self) -> list[str]:
        """Every name that is known."""
        return sorted(self.built_in | self._installed)

    def _address(self, name: str) -> str:
        address = name if ":" in name else self.built_in.get(name) or self._installed.get(name)
        if address is None:
            raise unknown(self.kind, name, self.names())
        return address

    def load(self, name: str) -> Callable[..., Any]:
        """Import the function of this name."""
        self.file(name)
        try:
            function: Callable[..., Any] = pkgutil.resolve_name(self._address(name))
        except AttributeError as error:
            raise InputError(f"The {self.kind} {name!r} cannot be loaded: {error}.") from error
        return function

    def file(self, name: str) -> Path:
        """The source file of the function of this name, without running it."""
        origin = _origin(self._address(name).partition(":")[0])
        if origin is None:
            raise InputError(f"The module of the {self.kind} {name!r} was not found. Install it first.")
        return Path(origin)

    def options(self, name: str) -> dict[str, Any]:
        """The function's keyword-only options, with their defaults."""
        return _keyword_defaults(self.load(name))

    def check_options(self, name: str, options: Iterable[str]) -> None:
        """Refuse an option that the function does not take."""
        for option in options:
            if option not in (known := self.options(name)):
                raise unknown(f"option of {name}", option, known)


@cache
def _origin(module: str) -> str | None:
    try:
        spec = find_spec(module)
    except ModuleNotFoundError:
        return None
    return spec.origin if spec else None


@cache
def _keyword_defaults(function: Callable[..., Any]) -> dict[str, Any]:
    parameters = inspect.signature(function, annotation_format=Format.FORWARDREF).parameters.values()
    return {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}


METHODS = Registry("method", "netcourse.methods", "infer")
"""A method is `infer(data: TimeCourses, rng: Generator, *, option=default, ...) -> Network`."""

MODELS = Registry("model", "netcourse.models", "simulate")
"""A model is `simulate(rng: Generator, *, option=default, ...) -> Simulation`."""
