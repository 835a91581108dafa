"""A digest of a module's code, of all the code of ours that it imports, and of their packages' data files.

Neither Numba's cache nor Snakemake follows imports, so both are keyed on this.
"""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

_LIBRARY = Path(__file__).parents[2]
_CORE = ("netcourse", "core")


def fingerprint(files: Iterable[Path]) -> str:
    """A digest that changes when any of these files does, or anything that a module among them depends on.

    Imports are followed within netcourse and each file's own project, but not into other installed packages.
    """
    reached = frozenset[Path]().union(*map(_reached_from, files))
    return hashlib.sha256(b"".join(sorted(map(_digest, reached)))).hexdigest()[:16]


@cache
def _digest(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


@cache
def _reached_from(start: Path) -> frozenset[Path]:
    seen, pending = set(), [start]
    while pending:
        if (file := pending.pop()) not in seen:
            seen.add(file)
            pending.extend(_dependencies(file))
    return frozenset(seen)


@cache
def _dependencies(file: Path) -> tuple[Path, ...]:
    """The modules that a module imports and the packages that hold it. A package adds its data, such as templates."""
    if file.suffix != ".py":
        return ()
    root = next(folder for folder in file.parents if not _is_package(folder))
    package = file.relative_to(root).parts[:-1]
    names = {package[: depth + 1] for depth in range(len(package))} | set(_imported_names(file, package))
    if package == _CORE:  # what it imports from above, such as plots for `Network.plot`, is no part of a fit
        names = {parts for parts in names if parts[:2] == _CORE}
    found = list(_data_files(file.parent)) if file.name == "__init__.py" else []
    for parts in names - {(), ("netcourse",)}:  # our top package only names everything, to import it on first use
        if parts[0] in ("netcourse", *package[:1]) or not root.name.endswith("-packages"):
            found.extend(_module(_LIBRARY if parts[0] == "netcourse" else root, parts))
    return tuple(found)


@cache
def _module(root: Path, parts: tuple[str, ...]) -> tuple[Path, ...]:
    stem = root.joinpath(*parts)
    return tuple(filter(Path.is_file, (stem.with_suffix(".py"), stem / "__init__.py")))


@cache
def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").exists()


def _data_files(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name.startswith((".", "__pycache__")) or path.suffix == ".py":
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not _is_package(path):
            yield from _data_files(path)


def _imported_names(file: Path, package: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Every dotted name that may be a module: `from a import b` gives `a` and `a.b`."""
    try:
        pending: list[ast.AST] = [ast.parse(file.read_bytes(), file)]
    except SyntaxError:  # the job that runs this module reports it, and the others can go on
        return
    while pending:
        match node := pending.pop():
            case ast.Import(names):
                yield from (tuple(alias.name.split(".")) for alias in names)
            case ast.ImportFrom(module, names, level):
                parent = package[: len(package) - level + 1] if level else ()
                yield (origin := (*parent, *(module.split(".") if module else ())))
                yield from ((*origin, alias.name) for alias in names)
            case ast.If(ast.Name("TYPE_CHECKING"), _, otherwise):
                pending.extend(otherwise)
            case _:
                pending.extend(child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
