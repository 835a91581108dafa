"""The record of a fit: a ZIP of `record.json` and NumPy arrays, as docs/output.md describes. Nothing is pickled."""

import dataclasses
import json
import pkgutil
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import numpy as np

from netcourse.core.courses import Course, TimeCourses
from netcourse.core.dynamics import Dynamics
from netcourse.core.errors import InputError
from netcourse.core.findings import Check, Finding
from netcourse.core.network import ContextEdges, Network
from netcourse.io.folder import RECORD

VERSION = 2
"""Every later release must open this and all earlier versions."""

_FORMAT = "netcourse fit"
_ARRAYS = ("weight", "lower", "upper", "score", "called", "basal", "stimulus")
_COURSE_ARRAYS = ("times", "values", "batches", "censored")


def save(network: Network, path: str | Path, provenance: Mapping[str, Any] | None = None) -> None:
    """Write a network with its dynamics and data. `provenance` says how it was made, in values that JSON can hold."""
    flags, codes = np.unique(network.flag.astype(str), return_inverse=True)
    arrays = {name: getattr(network, name) for name in _ARRAYS}
    arrays["flag"] = codes.reshape(network.flag.shape).astype(np.uint8)
    dynamics = network.dynamics
    arrays |= {"linked": network.linked} | _fields("dynamics", dynamics) | _fields("by_context", network.by_context)
    for number, course in enumerate(network.data.courses if network.data else ()):
        arrays |= {f"courses/{number}/{name}": getattr(course, name) for name in _COURSE_ARRAYS}
    header = {
        "format": _FORMAT,
        "version": VERSION,
        "provenance": dict(provenance or {}),
        "nodes": network.names,
        "flags": flags.tolist(),
        "diagnostics": network.diagnostics,
        "dynamics": dynamics and f"{type(dynamics).__module__}:{type(dynamics).__name__}",
        "anchored": network.anchored,
        "findings": network.findings,
        "fitted_scale": network.fitted_scale,
        "checks": [check._asdict() | {"value": _null_if_nan(check.value)} for check in network.reality_checks],
        "data": network.data and _describe(network.data),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("record.json", "w") as member:
            member.write(json.dumps(header, indent=1, default=_plain).encode())
        for name, array in arrays.items():
            if array is not None:
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)


def load(path: str | Path) -> Network:
    """Reopen a fit, from its record or the folder that holds it. `diagnostics["provenance"]` says how it was made."""
    path = Path(path, RECORD) if Path(path).is_dir() else Path(path)
    if not path.is_file():
        raise InputError(f"{path} does not exist. Give the folder that `netcourse infer` wrote, or its {RECORD}.")
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            return _network(json.loads(bytes(archive["record.json"])), archive, path)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is damaged or is not the record of a fit. Run `netcourse infer` again.") from error


def _fields(folder: str, record: Any) -> dict[str, Any]:
    return {f"{folder}/{f.name}": getattr(record, f.name) for f in dataclasses.fields(record)} if record else {}


def _folder(folder: str, arrays: Mapping[str, Any]) -> dict[str, Any]:
    """The arrays in one folder of a record. A field that an earlier version lacked is left to its default."""
    return {name.removeprefix(f"{folder}/"): arrays[name] for name in arrays if name.startswith(f"{folder}/")}


def _null_if_nan(value: float) -> float | None:
    return None if np.isnan(value) else value


def _nan_if_null(value: float | None) -> float:
    return np.nan if value is None else value


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return sorted(value) if isinstance(value, set | frozenset) else str(value)


def _describe(data: TimeCourses) -> dict[str, Any]:
    courses = [
        {
            "name": course.name,
            "perturbed": {node: _null_if_nan(left) for node, left in course.perturbed.items()},
            "treatments": dict(course.treatments),
            "context": course.context,
        }
        for course in data.courses
    ]
    return {
        "scale": data.scale,
        "time_unit": data.time_unit,
        "notes": data.notes,
        "targets": dict(data.targets),
        "single_cells": data.single_cells,
        "courses": courses,
    }


def _network(header: dict[str, Any], arrays: Mapping[str, Any], path: Path) -> Network:
    if header["format"] != _FORMAT or header["version"] > VERSION:
        raise InputError(
            f"{path} has format version {header['version']}, and this release reads {VERSION}. Upgrade it."
        )
    nodes, by_context = tuple(header["nodes"]), _folder("by_context", arrays)
    return Network(
        nodes,
        **{name: arrays[name] for name in _ARRAYS},
        flag=np.array(header["flags"], object)[arrays["flag"]],
        diagnostics=header["diagnostics"] | ({"provenance": header["provenance"]} if header["provenance"] else {}),
        dynamics=header["dynamics"] and _dynamics(header["dynamics"], arrays, path),
        data=header["data"] and _data(nodes, header["data"], arrays),
        linked=arrays.get("linked"),
        reality_checks=tuple(Check(**c | {"value": _nan_if_null(c["value"])}) for c in header.get("checks", ())),
        findings=tuple(Finding(*finding) for finding in header.get("findings", ())),
        by_context=ContextEdges(**by_context) if by_context else None,
        fitted_scale=header.get("fitted_scale"),
        anchored=header.get("anchored", False),
    )


def _dynamics(address: str, arrays: Mapping[str, Any], path: Path) -> Dynamics:
    """A record may name only one of our own dataclasses, so that opening it runs nobody else's code."""
    module, _, name = address.partition(":")
    refusal = InputError(f"{path} holds dynamics of the kind {address!r}, which this release lacks. Upgrade it.")
    if not (module.startswith("netcourse.core.") and name.isidentifier()):
        raise refusal
    try:
        kind = pkgutil.resolve_name(address)
    except ImportError, AttributeError:
        raise refusal from None
    if not (isinstance(kind, type) and dataclasses.is_dataclass(kind)):
        raise refusal
    dynamics: Any = kind(**_folder("dynamics", arrays))
    return cast(Dynamics, dynamics)


def _data(nodes: tuple[str, ...], described: dict[str, Any], arrays: Mapping[str, Any]) -> TimeCourses:
    courses = (
        Course(
            course["name"],
            arrays[f"courses/{number}/times"],
            arrays[f"courses/{number}/values"],
            {node: _nan_if_null(left) for node, left in course["perturbed"].items()},
            {label: np.array(doses) for label, doses in course["treatments"].items()},
            course.get("context", ""),
            arrays.get(f"courses/{number}/batches"),
            arrays.get(f"courses/{number}/censored"),
        )
        for number, course in enumerate(described["courses"])
    )
    return TimeCourses(
        nodes,
        tuple(courses),
        described["scale"],
        described["time_unit"],
        tuple(described["notes"]),
        {label: tuple(blocked) for label, blocked in described.get("targets", {}).items()},
        described.get("single_cells", False),
    )
