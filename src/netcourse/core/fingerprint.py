"""A digest of a module's code and of all the code of ours that it imports.

Neither Numba's cache nor Snakemake follows imports, so both are keyed on this.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

_LIBRARY = Path(__file__).parents[2]
# A pattern, since parsing every module would add a tenth of a second to each start.
_IMPORT = re.compile(r"^\s*(?:from\s+([\w.]+)\s+import\s+(\([^)]*\)|.*)|import\s+([\w.]+))", re.MULTILINE)


def fingerprint(files: Iterable[Path]) -> str:
    """A digest that changes when any of these modules does, or any module that they import.

    Imports are followed within netcourse and each file's own project, but not into other installed packages.
    """
    seen: set[Path] = set()
    pending = list(files)
    while pending:
        file = pending.pop()
        if file not in seen:
            seen.add(file)
            pending.extend(_imports(file))
    digests = sorted(hashlib.sha256(_source(file).encode()).digest() for file in seen)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


@cache
def _source(file: Path) -> str:
    return file.read_text(encoding="utf-8")


@cache
def _imports(file: Path) -> tuple[Path, ...]:
    root = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
    package = file.relative_to(root).parts[:-1]
    found: list[Path] = []
    for parts in _imported_names(_source(file), package):
        if parts[0] in ("netcourse", *package[:1]) or not root.name.endswith("-packages"):
            module = (_LIBRARY if parts[0] == "netcourse" else root).joinpath(*parts)
            candidates = [module.with_suffix(".py")]
            if parts[0] != "netcourse":  # ours hold no code, and the top one names everything
                candidates.append(module / "__init__.py")
            found.extend(filter(Path.is_file, candidates))
    return tuple(found)


def _imported_names(source: str, package: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for origin, names, plain in _IMPORT.findall(source):
        module = origin or plain
        dots = len(module) - len(module.lstrip("."))
        parent = package[: len(package) - dots + 1] if dots else ()
        parts = (*parent, *filter(None, module.split(".")))
        if parts:
            yield parts
        yield from ((*parts, name) for name in re.findall(r"\w+", names))
