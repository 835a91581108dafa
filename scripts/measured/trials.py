"""Fits that predict. They stand outside the estimate stage, whose tables hold no dynamics."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from netcourse.core.courses import TimeCourses
from netcourse.core.prediction.validation import error_ratio
from netcourse.evaluation import held_out
from netcourse.evaluation.measured import downstream_auroc, jackknifed, ranked_by
from netcourse.inference import infer
from netcourse.models import hpn, measured
from pipeline.results import Output, Results
from pipeline.seeds import derive_seed


def _fit(options: Mapping[str, Any], **more: Any) -> held_out.Fit:
    return lambda data: infer(data, **options, **more)


def _data(results: Results, name: str, **settings: object) -> TimeCourses:
    return measured.simulate(
        np.random.default_rng(0), folder=results.inputs["folder"], name=name, settings=settings
    ).data


def _table(rows: Iterable[tuple[Any, ...]]) -> Output:
    """A row has a value, and may have its standard error."""
    columns = ["set", "measure", "method", "value", "error"]
    return Output(pd.DataFrame([dict(zip(columns, row, strict=False)) for row in rows], columns=columns))


def _errors(name: str, measure: str, ours: str, errors: pd.Series[float]) -> list[tuple[Any, ...]]:
    return [(name, measure, *pair) for pair in errors.rename({held_out.PREDICTION: ours}).items()]


def challenges(results: Results, fit: Mapping[str, Any]) -> Output:
    """HPN-DREAM's 1A and 2A, from one fit of each line with the challenge's prior."""
    folder, ours = results.inputs["folder"], "auto with the prior"
    rows: list[tuple[Any, ...]] = []
    for line in hpn.LINES:
        data, prior = _data(results, line, test_drug=True), measured.prior(folder, line)
        network = _fit(fit, prior=prior)(held_out.without_drug(data, hpn.TEST_DRUG))
        rankings = {
            ours: network,
            "auto": results.networks("sets", "auto", set=line)[0].network,
            "prior alone": ranked_by(prior, network.names),
        }
        changed = hpn.changed_by_test_drug(folder, line)
        rows += [(line, "1A", name, *downstream_auroc(net, hpn.MTOR, changed)) for name, net in rankings.items()]
        for measure, read_as in (("2A, stimuli swapped", hpn.SCORER_SWAP), ("2A", {})):
            forecast = held_out.unseen_drug(network, data, hpn.TEST_DRUG, read_as)
            forecast = forecast[~forecast["node"].isin(hpn.UNSCORED[line])]
            rows += _errors(line, measure, ours, held_out.errors(forecast, by_node=True))
        rows.append((line, "unseen inhibitor", ours, *held_out.relative_error(forecast, by_node=True)))
        rows.append((line, "coverage", ours, held_out.coverage(forecast)))
    return _table(rows)


def inhibitors(results: Results, fit: Mapping[str, Any], lines: int | None = None) -> Output:
    """One inhibitor withheld from each of the cytometry set's lines."""
    forecast = held_out.unseen_pairs(_fit(fit), _data(results, "cytometry", lines=lines))
    return _table(
        [
            *_errors("cytometry", "RMSE", "auto", held_out.errors(forecast)),
            ("cytometry", "unseen inhibitor", "auto", *held_out.relative_error(forecast)),
            ("cytometry", "coverage", "auto", held_out.coverage(forecast)),
        ]
    )


def left_out(results: Results, fit: Mapping[str, Any], sets: Mapping[str, Mapping[str, Any]]) -> Output:
    """`sets` gives each set's `folds`, and the options of its model."""
    rows = []
    for name, options in sets.items():
        settings, rng = dict(options), np.random.default_rng(derive_seed("left out", name))
        folds = settings.pop("folds", 1)
        found = list(held_out.left_out(_fit(fit), _data(results, name, **settings), rng, folds))
        rows.append((name, "left out", "auto", *jackknifed(error_ratio, found)))
    return _table(rows)
