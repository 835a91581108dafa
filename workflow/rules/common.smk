from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.logging import logger

from netcourse.core.errors import InputError
from netcourse.io.folder import ALWAYS_WRITTEN, RECORD, REPORT
from netcourse.io.public import checksums
from pipeline.availability import Availability
from pipeline.plan import PAGE_TEMPLATES, code
from pipeline.settings import load_settings
from pipeline.validation import validated_plan
from provenance import current_commit

try:
    plan = validated_plan(load_settings(config))
except InputError as error:
    raise WorkflowError(str(error)) from None

config.update(plan.config)
available = Availability(plan, warn=logger.warning)

STUDIES = config["studies"]
layout = plan.layout


wildcard_constraints:
    study="|".join(STUDIES),
    experiment=r"\w+",
    batch=r"\d+",
    method=r"[\w-]+",
    dataset=r"[\w-]+",


def growing(first):
    """A resource that doubles on each retry."""
    return lambda wildcards, attempt: first * 2 ** (attempt - 1)


def public_folder(wildcards):
    dataset = plan.experiment(wildcards).public_data
    return {"folder": layout.public(dataset)} if dataset else {}


def data_to_fit(wildcards):
    experiment = plan.experiment(wildcards)
    return experiment.source.path(wildcards.batch, experiment.last_stage)


def batch_estimates(wildcards):
    experiment = plan.experiment(wildcards)
    return [experiment.path(wildcards.batch, f"{label}.networks") for label in experiment.methods]


def method_param(name):
    return lambda wildcards: plan.experiment(wildcards).method(wildcards.method)[name]


def reported(shown):
    """The outputs of a figure or table, with the one that the report shows marked."""
    outputs = shown.outputs
    position = list(STUDIES[shown.study]["outputs"]).index(shown.name) + 1
    mark = lambda path: report(
        path,
        caption="../report/output.rst",
        category=f"{list(STUDIES).index(shown.study)+1}. {STUDIES[shown.study].get('title', shown.study)}",
        labels={"No.": f"{position:02}", "Title": shown.spec["title"]},
    )
    if "pictures" in outputs:
        png, pdf = outputs["pictures"]
        return outputs | {"pictures": [mark(png), pdf]}
    if "page" in outputs:
        return outputs | {"page": mark(outputs["page"])}
    return outputs


def measured_claims(wildcards):
    return [
        shown.outputs["measured"]
        for study in STUDIES
        for shown in available.presentations(study)
        if shown.name in config.get("claims", {}).get(study, {})
    ]


def claimed_figures(wildcards):
    shown = (
        shown for study in STUDIES if study in config.get("claims", {}) for shown in available.presentations(study)
    )
    return [one.outputs["pictures"][0] for one in shown if "pictures" in one.outputs]


def closing_lines():
    lines = [f"The figures and tables are in {layout.results}/, a folder for each study."]
    if Path(page := rules.scorecard.output.page).exists():
        lines.append(f"Start with {page}.")
    return "\n".join(filter(None, [" ".join(lines), available.missing()["advice"]]))
