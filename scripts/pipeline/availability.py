"""Which experiments and outputs can be built, given the public data that is within reach."""

from collections.abc import Callable, Iterable
from pathlib import Path

from netcourse.core.errors import InputError
from netcourse.io import public
from pipeline.plan import Experiment, Plan, Presentation
from pipeline.settings import Config

_REMEDY = "Run again with internet access, or name a mirror in NETCOURSE_DATA or the config key public_data."


class Availability:
    """Asks after each data set once a run, and only if a target needs it."""

    def __init__(self, plan: Plan, warn: Callable[[str], None]) -> None:
        self.plan = plan
        self._warn = warn
        self._found: dict[str, bool] = {}

    def has(self, dataset: str) -> bool:
        if dataset not in self._found:
            folder, config = Path(self.plan.layout.public(dataset)), self.plan.config
            fetched = all((folder / file).exists() for file in public.files(dataset))
            found = fetched or public.reachable(dataset, config["public_data"])
            if not found and config["require_public_data"]:
                raise InputError(f"The public data set {dataset} is out of reach, yet it is required. {_REMEDY}")
            if not found:
                self._warn(f"The public data set {dataset} is out of reach, so what needs it is left out. {_REMEDY}")
            self._found[dataset] = found
        return self._found[dataset]

    def lacking(self, experiments: Iterable[Experiment]) -> list[str]:
        return sorted({e.public_data for e in experiments if e.public_data and not self.has(e.public_data)})

    def presentations(self, study: str) -> list[Presentation]:
        """The outputs of a study that can be built."""
        own = (shown for shown in self.plan.presentations.values() if shown.study == study)
        return [shown for shown in own if not self.lacking(shown.experiments.values())]

    def targets(self, study: str) -> list[str]:
        """The files that stand for a whole study."""
        own = (e for name, e in self.plan.experiments.items() if name.startswith(f"{study}/"))
        scores = [e.files()["scores"] for e in own if e.methods and not self.lacking([e])]
        return scores + [shown.outputs["table"] for shown in self.presentations(study)]

    def missing(self) -> Config:
        """The outputs that were asked for and cannot be built, each with the reason, and what to do about them."""
        absent = {dataset for dataset, found in self._found.items() if not found}
        outputs = {
            name: f"Needs the public data {', '.join(sorted(needed))}. {_REMEDY}"
            for name, shown in self.plan.presentations.items()
            if (needed := absent & {experiment.public_data or "" for experiment in shown.experiments.values()})
        }
        advice = f"Not built, for want of public data: {', '.join(outputs)}. {_REMEDY}" if outputs else ""
        return {"outputs": outputs, "advice": advice}
