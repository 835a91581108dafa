"""Turns the samples' labels into a design: times in one unit, doses, knockdowns, contexts and replicates."""

from dataclasses import dataclass

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.io.parsing import names, vocabulary
from netcourse.io.parsing.knockdowns import stated_knockdowns
from netcourse.io.parsing.labels import Labels, as_labels, codes, count_distinct, first_rows, folded, mapped, spellings
from netcourse.io.parsing.numbers import is_missing
from netcourse.io.parsing.samples import Measurements, Samples, joined
from netcourse.io.parsing.times import in_one_unit
from netcourse.io.parsing.treatments import Given, in_common_units

CELLS_IF_LIKELY, CELLS_OTHERWISE = 10, 30
"""This many samples with the same labels and time are single cells: in a source that suggests so, and in any."""


@dataclass(frozen=True, eq=False)
class Design:
    """An entry for each sample.

    Attributes:
        perturbed, treatments: Of `Perturbed`, and of `Doses`.
        subject: Who was followed over time, if that is not already the context.
        others: By heading, the labels that may set courses apart.
        cells: Whether the samples are known to be single cells.
    """

    samples: Samples
    times: Floats
    time_unit: str
    sheet: Labels
    experiment: Labels
    context: Labels
    subject: Labels
    replicate: Labels
    batch: Labels
    perturbed: Labels
    treatments: Labels
    others: dict[str, Labels]
    cells: bool


def without_steady_states(found: Measurements, notes: list[str]) -> Measurements:
    """The samples that have a place on a time course."""
    steady = mapped(lambda time: np.isinf(time.value), found.samples["time"]).astype(bool)
    if not steady.any():
        return found
    notes.append(f"Left out {steady.sum():,} steady-state samples, since they have no time.")
    return found.of_samples(np.flatnonzero(~steady))


def design_of(found: Measurements, notes: list[str]) -> Design:
    """What the labels mean."""
    samples, headings = found.samples, found.samples.headings
    times, unit = in_one_unit(samples["time"], samples.place, vocabulary.time_unit(headings.get("time", "")))
    label = {role: _in_one_case(samples[role]) for role in ("experiment", "context", "replicate", "batch", "subject")}
    label["batch"] = mapped(lambda batch: "" if is_missing(batch) else batch, label["batch"])
    label["experiment"] = _without_times(label["experiment"], times)
    others = {heading: _without_times(_in_one_case(own), times) for heading, own in samples.others.items()}
    if "sample" in samples.labels and "experiment" not in samples.labels and _are_followed(samples["sample"], times):
        others[headings["sample"]] = _in_one_case(samples["sample"])
    tracked = "cell" in samples.labels and _are_followed(samples["cell"], times)
    crowd = crowding(times, label["experiment"], label["replicate"], label["subject"])
    cells = found.cells and not tracked and crowd >= CELLS_IF_LIKELY
    if cells:
        if vocabulary.CELL_STATE.fullmatch(vocabulary.words(headings.get("context", ""))):
            others[headings["context"]], label["context"] = label["context"], samples[""]
        if "batch" not in samples.labels:
            label["batch"] = label["replicate"]
    _settle_identities(samples, times, label, cells, notes)
    perturbed, unmeasured = stated_knockdowns(samples, found.nodes, cells, notes)
    given = mapped(lambda items, genes: (*items, *map(Given, genes)), samples["treatment"], unmeasured)
    treatments = in_common_units(given, samples.place, notes)
    return Design(
        samples,
        times,
        unit,
        samples["sheet"],
        **label,
        perturbed=perturbed,
        treatments=treatments,
        others=others,
        cells=cells,
    )


def crowding(*columns: Labels | Floats | Ints) -> float:
    """How many samples agree with a typical sample in all these columns."""
    numbers = codes(*columns)
    return float(np.median(np.bincount(numbers)[numbers]))


def _in_one_case(labels: Labels) -> Labels:
    distinct = set(labels)
    if len(set(map(folded, distinct))) == len(distinct):
        return labels
    return mapped(spellings(labels).__getitem__, labels)


def _without_times(labels: Labels, times: Floats) -> Labels:
    """Groups are often named with their time, as in EGF_2h."""
    distinct = labels[first_rows(numbers := codes(labels))].tolist()
    if not names.designs(distinct[:1]) or count_distinct(numbers, times) > len(distinct):
        return labels
    named = names.designs(distinct)
    return as_labels(own.experiment for own in named.values())[numbers] if len(named) == len(distinct) else labels


def _are_followed(labels: Labels, times: Floats) -> bool:
    """Whether most samples are of something that was sampled at another time too."""
    numbers = codes(labels)
    visits = np.bincount(numbers[first_rows(codes(numbers, times))])
    return bool(np.mean((visits[numbers] > 1) & (labels != "")) > 0.5)


def _settle_identities(
    samples: Samples, times: Floats, label: dict[str, Labels], cells: bool, notes: list[str]
) -> None:
    """Subjects that are followed over time have courses of their own. Wells and cells that are, are replicates."""
    for role in (role for role in ("subject", "vessel", "cell", "sample") if role in samples.labels):
        heading, own = samples.headings.get(role, role), _in_one_case(samples[role])
        followed = _are_followed(own, times)
        if role == "subject" and followed:
            if len(set(own)) > 1:
                notes.append(
                    f"Each {heading!r} has its own courses. If they are repeats: --column replicate={heading}."
                )
            if "context" not in samples.labels and len(set(own)) > 1:
                label["context"], label["subject"] = own, samples[""]
            continue
        if role == "subject":
            label["subject"] = samples[""]
        if cells and role != "cell" and "batch" not in samples.labels and crowding(own) > 1:
            label["batch"] = joined([label["batch"], own])
            notes.append(f"The column {heading!r} names batches of cells.")
        elif followed and "replicate" not in samples.labels and (role != "sample" or "experiment" in samples.labels):
            label["replicate"] = joined([label["replicate"], own])
            notes.append(
                f"The column {heading!r} names replicates. If it names courses: --column experiment={heading}."
            )
        elif role in ("subject", "vessel"):
            notes.append(f"The column {heading!r} sets no courses apart. --column ROLE={heading} gives it a role.")
