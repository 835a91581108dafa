"""Fits that predict. They stand outside the estimate stage, whose tables hold no dynamics."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from netcourse.core.courses import TimeCourses
from netcourse.core.prediction.validation import error_ratio
from netcourse.evaluation import held_out
from netcourse.evaluation.measured import downstream_auroc, ranked_by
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


def _rows(name: str, measure: str, values: Mapping[Any, float]) -> list[dict[str, Any]]:
    return [{"set": name, "measure": measure, "method": method, "value": value} for method, value in values.items()]


def challenges(results: Results, fit: Mapping[str, Any]) -> Output:
    """HPN-DREAM's 1A and 2A, from one fit of each line with the challenge's prior."""
    folder, rows = results.inputs["folder"], []
    for line in hpn.LINES:
        data, prior = _data(results, line, test_drug=True), measured.prior(folder, line)
        network = _fit(fit, prior=prior)(held_out.without_drug(data, hpn.TEST_DRUG))
        rankings = {
            "auto": results.networks("sets", "auto", set=line)[0].network,
            "auto with the prior": network,
            "prior alone": ranked_by(prior, network.names),
        }
        changed = hpn.changed_by_test_drug(folder, line)
        rows += _rows(line, "1A", {name: downstream_auroc(net, hpn.MTOR, changed) for name, net in rankings.items()})
        for measure, read_as in (("2A, stimuli swapped", hpn.SCORER_SWAP), ("2A", {})):
            forecast = held_out.unseen_drug(network, data, hpn.TEST_DRUG, read_as)
            forecast = forecast[~forecast["node"].isin(hpn.UNSCORED[line])]
            errors = held_out.errors(forecast, by_node=True).rename({held_out.PREDICTION: "auto with the prior"})
            rows += _rows(line, measure, errors.to_dict())
        rows += _rows(line, "coverage", {"auto with the prior": held_out.coverage(forecast)})
    return Output(pd.DataFrame(rows))


def inhibitors(results: Results, fit: Mapping[str, Any], lines: int | None = None) -> Output:
    """One inhibitor withheld from each of the cytometry set's lines."""
    forecast = held_out.unseen_pairs(_fit(fit), _data(results, "cytometry", lines=lines))
    errors = held_out.errors(forecast).rename({held_out.PREDICTION: "auto"})
    rows = _rows("cytometry", "RMSE", errors.to_dict())
    return Output(pd.DataFrame(rows + _rows("cytometry", "coverage", {"auto": held_out.coverage(forecast)})))


def left_out(results: Results, fit: Mapping[str, Any], sets: Mapping[str, Mapping[str, Any]]) -> Output:
    """`sets` gives each set's `folds`, and the options of its model."""
    rows = []
    for name, options in sets.items():
        settings, rng = dict(options), np.random.default_rng(derive_seed("left out", name))
        folds = settings.pop("folds", 1)
        found = list(held_out.left_out(_fit(fit), _data(results, name, **settings), rng, folds))
        rows.append({"set": name, "experiments": len(found), "value": error_ratio(found)})
    return Output(pd.DataFrame(rows).assign(measure="error ratio", method="auto"))
