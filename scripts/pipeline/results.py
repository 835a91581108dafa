"""What a figure or table reads, and what it gives back."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from pipeline.course_tables import Case, read_cases
from pipeline.network_tables import Fit, read_networks

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Measurement(NamedTuple):
    """Our value for one claim of a paper.

    Attributes:
        standard_error: Over as many networks as the paper had. An exact value has none.
        margin: The tolerance itself, where it does not follow from such a standard error.
        trivial: The values that calling nothing and calling every pair would give, in that order.
    """

    value: float | bool | str
    standard_error: float | None = None
    note: str = ""
    margin: float | None = None
    trivial: Sequence[float | bool | str] = ()


@dataclass(frozen=True)
class Output:
    """A table, or a figure beside the table of its plotted numbers, and the claims that it measures."""

    table: pd.DataFrame
    figure: Figure | None = None
    claims: Mapping[str, Measurement] = field(default_factory=dict)


@dataclass(frozen=True)
class Results:
    """The experiments that an output `uses` and its other `inputs`, by the names that config gives them.

    Keywords choose rows by their key, as in `results.cases("random", replicate=0, noise=0.1)`.
    """

    experiments: Mapping[str, Mapping[str, Any]]
    inputs: Mapping[str, str]

    def scores(self, experiment: str, **key: Any) -> pd.DataFrame:
        """A row per fit: `method`, its key, and the columns of `score_network`."""
        scores = pd.read_csv(self.experiments[experiment]["scores"], sep="\t")
        return _where(scores, key)

    def parameters(self, experiment: str, **key: Any) -> pd.DataFrame:
        """A row per parameter of each fit, beside `true_weight` and `exists`; `kind` is edge, basal or stimulus."""
        filters = [(name, "==", value) for name, value in key.items()]
        return pd.read_parquet(self.experiments[experiment]["parameters"], filters=filters or None)

    def diagnostics(self, experiment: str, method: str, **key: Any) -> pd.DataFrame:
        """A row per fit: its key, its CPU `seconds` after compilation, and its `diagnostics` as a dict."""
        batches = map(pd.read_parquet, self.experiments[experiment]["diagnostics"][method])
        table = _where(pd.concat([batch for batch in batches if len(batch)], ignore_index=True), key)
        return table.assign(diagnostics=table["diagnostics"].map(json.loads))

    def networks(self, experiment: str, method: str, **key: Any) -> list[Fit]:
        """The estimates, without their dynamics."""
        fits = read_networks(*self.experiments[experiment]["networks"][method])
        return [fit for fit in fits if key.items() <= fit.key.items()]

    def truths(self, experiment: str, **key: Any) -> list[Fit]:
        """The true networks, one a simulation."""
        return [fit for fit in read_networks(*self.experiments[experiment]["truth"]) if key.items() <= fit.key.items()]

    def cases(self, experiment: str, exact: bool = False, **key: Any) -> list[Case]:
        """The time courses that the methods saw, or the `exact` ones."""
        paths = self.experiments[experiment]["exact" if exact else "data"]
        return [case for case in read_cases(*paths) if key.items() <= case.key.items()]


def _where(table: pd.DataFrame, key: Mapping[str, Any]) -> pd.DataFrame:
    for name, value in key.items():
        table = table[table[name] == value]
    return table.reset_index(drop=True)
