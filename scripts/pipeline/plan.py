"""From config to the files and params of each job. The Snakefile imports this, so it needs no scientific library."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from netcourse.core.fingerprint import fingerprint
from netcourse.core.plugins import METHODS, MODELS
from pipeline.grids import TESTS, expand_grid
from pipeline.layout import Layout
from pipeline.settings import ROOT, Config

SCRIPTS = ROOT / "scripts"
PAGE_TEMPLATES = tuple((ROOT / "workflow" / "report").glob("*.html"))


def code(script: str, *loaded: Path) -> str:
    """The digest of a step's script, of the plug-ins and templates that it loads by name, and of all they import."""
    return fingerprint([SCRIPTS / f"{script}.py", *loaded])


@dataclass(frozen=True)
class Experiment:
    """One model on a grid, its noise and bootstrap, and the methods that are fitted to it."""

    plan: Plan
    name: str
    spec: Config

    @property
    def source(self) -> Experiment:
        """The experiment that makes the data: this one, unless it borrows another's."""
        return self.plan.experiments[self.spec["data"]] if "data" in self.spec else self

    @property
    def methods(self) -> Config:
        methods: Config = self.spec.get("methods", {})
        return methods

    @property
    def public_data(self) -> str | None:
        return self.source.spec.get("public")

    @property
    def identity(self) -> list[Any]:
        """What seeds the networks and the noise. Experiments that share it sample the same networks."""
        return [self.plan.config["seed"], self.spec["model"], self.spec.get("pool", "")]

    @property
    def axes(self) -> Config:
        """The grid, and last the tests, if there are any."""
        spec = self.source.spec
        tests = {label: {TESTS: transforms} for label, transforms in spec.get("tests", {}).items()}
        return dict(spec.get("grid", {})) | ({"test": tests} if tests else {})

    @cached_property
    def batches(self) -> list[list[tuple[Config, Config]]]:
        """The key and model options of each simulation, by replicate first, so that more replicates add batches."""
        spec = self.source.spec
        points = expand_grid(spec.get("options", {}), self.axes)
        replicates = range(spec.get("replicates", 1))
        units = [({"replicate": replicate} | key, options) for replicate in replicates for key, options in points]
        size = min(self.plan.config["batch_size"], spec.get("batch_size", len(units)))
        return [units[first : first + size] for first in range(0, len(units), size)]

    @property
    def key_names(self) -> list[str]:
        """What tells one data set from another."""
        spec = self.source.spec
        stages = [name for stage, name in (("noise", "noise"), ("bootstrap", "copy")) if stage in spec]
        return ["replicate", *self.axes, *stages, *(["artefact"] if "artefacts" in spec.get("noise", {}) else [])]

    def path(self, batch: int | str, file: str) -> str:
        return self.plan.layout.batch(file, self.name, batch)

    def paths(self, file: str) -> list[str]:
        return [self.path(batch, file) for batch in range(len(self.batches))]

    @property
    def last_stage(self) -> str:
        """The file that the methods read."""
        spec = self.source.spec
        return "resampled" if "bootstrap" in spec else "noisy" if "noise" in spec else "exact"

    @property
    def noise(self) -> Config:
        return {"law": "proportional", "repeats": 1, "artefacts": {}} | dict(self.spec["noise"])

    def method(self, label: str) -> Config:
        """The params of one entry of `methods`."""
        spec = self.methods[label]
        return {
            "method": spec.get("method", label),
            "sweep": [tuple(point) for point in expand_grid(spec.get("options", {}), spec.get("sweep", {}))],
            "only": self.spec.get("only", {}) | spec.get("only", {}),
            "per_course": spec.get("per_course", False),
        }

    def simulation_code(self) -> str:
        return code("simulate", MODELS.file(self.spec["model"]))

    def method_code(self, label: str) -> str:
        return code("estimate", METHODS.file(self.method(label)["method"]))

    def files(self) -> Config:
        """Everything that `pipeline.results.Results` can read."""
        files: Config = {name: self.source.paths(name) for name in ("exact", "truth")}
        files["data"] = self.source.paths(self.last_stage)
        if self.methods:
            files["scores"] = self.plan.layout.scores(self.name)
            files["parameters"] = self.plan.layout.parameters(self.name)
            for kind in ("networks", "diagnostics"):
                files[kind] = {label: self.paths(f"{label}.{kind}") for label in self.methods}
        return files


@dataclass(frozen=True)
class Presentation:
    """One figure, table or data file of a study."""

    plan: Plan
    study: str
    name: str
    spec: Config

    @property
    def function(self) -> str:
        module, _, function = self.spec.get("script", self.name).partition(":")
        return f"{self.study}.{module}:{function or 'build'}"

    @property
    def script(self) -> str:
        return self.function.partition(":")[0].replace(".", "/")

    def code(self) -> str:
        templates = PAGE_TEMPLATES if "page" in self.outputs else ()
        return code("present", SCRIPTS / f"{self.script}.py", *templates)

    @property
    def experiments(self) -> dict[str, Experiment]:
        return {used: self.plan.experiments[qualified(self.study, used)] for used in self.spec.get("uses", [])}

    @property
    def sources(self) -> Config:
        return {
            "experiments": {name: experiment.files() for name, experiment in self.experiments.items()},
            "inputs": {name: self.plan.layout.result(path) for name, path in self.spec.get("inputs", {}).items()},
        }

    @property
    def inputs(self) -> list[str]:
        return list(dict.fromkeys(_leaves(self.sources)))

    @property
    def outputs(self) -> Config:
        stem = self.plan.layout.result(f"{self.study}/{self.name}")
        shown: Config = {
            "figure": {"pictures": [f"{stem}.png", f"{stem}.pdf"]},
            "table": {"page": f"{stem}.html"},
            "data": {},
        }
        measured = self.plan.layout.claims(self.study, self.name)
        return {"table": f"{stem}.tsv", "measured": measured, **shown[self.spec.get("kind", "figure")]}


@dataclass(frozen=True)
class Dataset:
    """A user's own files, and the methods that are fitted to them."""

    spec: Config

    def inputs(self, label: str) -> Config:
        read, options = self.spec.get("read", {}), self.methods[label][1]
        named = {"sample_sheet": read.get("samples"), "targets": read.get("targets"), "prior": options.get("prior")}
        return {"files": self.spec["files"]} | {kind: file for kind, file in named.items() if isinstance(file, str)}

    @property
    def methods(self) -> dict[str, tuple[str, Config]]:
        """The name and options of the method under each label."""
        methods = self.spec.get("methods", {"auto": {}})
        return {label: (spec.get("method", label), spec.get("options", {})) for label, spec in methods.items()}

    @property
    def answers(self) -> list[str]:
        """The table of each question, within a fit's folder."""
        return [f"{kind}/{name}.tsv" for kind in ("predict", "design", "compare") for name in self.spec.get(kind, {})]

    def code(self, label: str) -> str:
        return code("infer_dataset", METHODS.file(self.methods[label][0]))


class Plan:
    """The experiments and outputs of every study, by `study/name`."""

    def __init__(self, config: Config) -> None:
        self.config = config
        size = "quick" if config["miniature"] else ""
        self.layout = Layout(Path(config["results"], size).as_posix(), Path("logs", size).as_posix())
        self.experiments = {
            f"{study}/{name}": Experiment(self, f"{study}/{name}", spec)
            for study, block in config["studies"].items()
            for name, spec in block.get("experiments", {}).items()
        }
        self.datasets = {name: Dataset(spec) for name, spec in config["datasets"].items()}
        self.presentations = {
            f"{study}/{name}": Presentation(self, study, name, spec)
            for study, block in config["studies"].items()
            for name, spec in block.get("outputs", {}).items()
        }

    def experiment(self, wildcards: Any) -> Experiment:
        return self.experiments[f"{wildcards.study}/{wildcards.experiment}"]


def qualified(study: str, experiment: str) -> str:
    return experiment if "/" in experiment else f"{study}/{experiment}"


def _leaves(files: Any) -> Iterator[str]:
    if isinstance(files, str):
        yield files
    else:
        for branch in files.values() if isinstance(files, Mapping) else files:
            yield from _leaves(branch)
