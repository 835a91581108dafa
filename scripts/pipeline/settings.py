"""The workflow's config: the files in config/, with a user's own keys laid over them."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).parents[2]
Config = dict[str, Any]


def read_yaml(path: Path) -> Config:
    content: Config = yaml.load(path.read_bytes(), yaml.CSafeLoader)
    return content


def overlay(base: Mapping[str, Any], changes: Mapping[str, Any], merge_values: bool = True) -> Config:
    """Merge blocks key by key. Null removes a key, and each axis of a grid or sweep is replaced whole.

    >>> overlay({"a": 1, "b": {"c": 2, "d": 3}}, {"a": None, "b": {"c": 4}})
    {'b': {'c': 4, 'd': 3}}
    """
    merged = dict(base)
    for key, value in changes.items():
        if value is None and key in merged:
            del merged[key]
        elif merge_values and isinstance(value, Mapping) and isinstance(merged.get(key), Mapping):
            merged[key] = overlay(merged[key], value, merge_values=key not in ("grid", "sweep"))
        else:
            merged[key] = value
    return merged


def load_settings(own: Mapping[str, Any]) -> Config:
    """The defaults, shrunk to the miniature if that is asked for, and then the user's `own` keys."""
    folder = ROOT / "config"
    settings: Config = {}
    for path in [folder / "config.yaml", *sorted(folder.glob("studies/*.yaml")), *sorted(folder.glob("claims/*.yaml"))]:
        settings = overlay(settings, read_yaml(path))
    # Snakemake's --config reads True as a boolean, but leaves YAML's spelling as text.
    own = {key: value == "true" if value in ("true", "false") else value for key, value in own.items()}
    miniature = own.get("miniature", settings["miniature"]) is True
    settings = _sized(overlay(_sized(settings, miniature), own), miniature)
    return dict(settings) | {"public_data": settings.get("public_data") or os.environ.get("NETCOURSE_DATA")}


def _sized(block: Any, miniature: bool) -> Any:
    """Apply or drop every `miniature` block within."""
    if not isinstance(block, Mapping):
        return block
    sized = {key: _sized(value, miniature) for key, value in block.items()}
    if not isinstance(sized.get("miniature"), Mapping):
        return sized
    changes = sized.pop("miniature")
    return overlay(sized, changes) if miniature else sized
