"""Refuse a faulty config before any job starts, naming the key."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from netcourse.core.errors import InputError, unknown
from netcourse.core.plugins import METHODS, MODELS, Registry
from netcourse.io.public import DATASETS
from pipeline.grids import TESTS
from pipeline.plan import SCRIPTS, Experiment, Plan, qualified
from pipeline.settings import ROOT, Config, read_yaml


def validated_plan(config: Config) -> Plan:
    """The plan of a config that fits the schema, and in which every name refers to something."""
    validator = Draft202012Validator(read_yaml(ROOT / "workflow" / "schemas" / "config.schema.yaml"))
    if error := best_match(validator.iter_errors(config)):
        with _at(*error.absolute_path):
            raise InputError(f"{error.message}.")
    plan = Plan(config)
    for experiment in plan.experiments.values():
        _check_experiment(experiment)
    for shown in plan.presentations.values():
        with _at("studies", shown.study, "outputs", shown.name):
            _check_names(
                "experiment", (qualified(shown.study, n) for n in shown.spec.get("uses", [])), plan.experiments
            )
            if not (SCRIPTS / f"{shown.script}.py").exists():
                raise InputError(f"There is no scripts/{shown.script}.py.")
    for name, dataset in plan.datasets.items():
        for label, (method, options) in dataset.methods.items():
            with _at("datasets", name, "methods", label):
                _check_options(METHODS, method, options)
    return plan


def _check_experiment(experiment: Experiment) -> None:
    study, _, name = experiment.name.partition("/")
    place, spec = ("studies", study, "experiments", name), experiment.spec
    with _at(*place):
        if "data" in spec:
            makers = [known for known, other in experiment.plan.experiments.items() if "model" in other.spec]
            _check_names("experiment", [spec["data"]], makers)
        else:
            _check_names("public data set", filter(None, [spec.get("public")]), DATASETS)
            options = {option for batch in experiment.batches for _, own in batch for option in own}
            _check_options(MODELS, spec["model"], options - {TESTS})
            _check_steps("transform", spec.get("tests", {}))
            _check_steps("artefact", spec.get("noise", {}).get("artefacts", {}))
    for label in experiment.methods:
        with _at(*place, "methods", label):
            params = experiment.method(label)
            _check_names("key under `only`", params["only"], experiment.key_names)
            _check_options(METHODS, params["method"], {option for _, own in params["sweep"] for option in own})


def _check_options(registry: Registry, name: str, options: Iterable[str]) -> None:
    function = name.partition(":")[2] or registry.function
    if (known := _keywords(registry.file(name)).get(function)) is not None:
        _check_names(f"option of {name}", sorted(options), known)


def _check_steps(kind: str, labelled: Config) -> None:
    """Transforms and artefacts are the public functions of their module, but for the one that applies them."""
    functions = _keywords(MODELS.file(f"{MODELS.package}._{kind}s:"))
    known = {name.replace("_", "-"): own for name, own in functions.items() if name[0] != "_" and name != "inject"}
    for steps in labelled.values():
        _check_names(kind, steps, known)
        for name, options in steps.items():
            _check_names(f"option of {name}", options, known[name])


@cache
def _keywords(file: Path) -> dict[str, list[str]]:
    """Each function's options, read without importing it: under conda the libraries that it needs are not here."""
    functions = (node for node in ast.parse(file.read_bytes()).body if isinstance(node, ast.FunctionDef))
    return {node.name: [argument.arg for argument in node.args.kwonlyargs] for node in functions}


def _check_names(kind: str, names: Iterable[str], known: Iterable[str]) -> None:
    for name in names:
        if name not in known:
            raise unknown(kind, name, known)


@contextmanager
def _at(*keys: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"In the config, at {'.'.join(map(str, keys)) or 'the top level'}: {error}") from None
