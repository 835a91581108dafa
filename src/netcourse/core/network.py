"""A signed, directed network: what every method gives, and what every model knows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import Scale, TimeCourses
from netcourse.core.dynamics import Dynamics
from netcourse.core.errors import InputError
from netcourse.core.findings import Check, Finding

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from netcourse.core.prediction.model import FittedModel
    from netcourse.core.prediction.prediction import Prediction
    from netcourse.core.prediction.question import Treatments, Windows


@dataclass(frozen=True, eq=False)
class ContextEdges:
    """The edges within contexts, in the order of `TimeCourses.contexts`.

    Attributes:
        weight, score: As in `Network`, with the shape (contexts, targets, sources).
        differs: The probability that an edge differs between two, with the shape (contexts, contexts, targets,
            sources). If they are too many to tell apart, it is NaN and its first two axes have the length 1.
    """

    weight: Floats
    score: Floats
    differs: Floats


@dataclass(frozen=True, eq=False)
class Network:
    """Edges between named nodes. Every matrix has a row a target and a column a source.

    Build one with `Network.of`, which fills in what a method cannot give.

    Attributes:
        weight: The signed effect of the source on the target's rate, in the data's own units.
        lower, upper: A 95 % interval for the weight.
        score: Ranks the evidence that the edge exists.
        called: The method's yes or no.
        flag: Why an edge cannot be called ("unidentified", "bound", "forbidden"), or "".
        basal, stimulus: Each node's production before the stimulus, and what the stimulus adds.
        diagnostics: Plain values that JSON can hold. "warnings" lists sentences that users should read.
        data: What the network was inferred from.
        linked: The probability that a pair is connected at all: either way, or through something unmeasured.
        reality_checks: What `checks` tabulates.
        by_context: The edges in each context, if the data has several.
        findings: What the method found that users should know. Their sentences are the diagnostics' "warnings".
        fitted_scale: The scale of `dynamics`, if it is not the data's own. All else is in the data's units.
        anchored: Whether predictions lean on the measured courses where the model misses them. Records of format
            version 1 do not.
    """

    names: tuple[str, ...]
    weight: Floats
    lower: Floats
    upper: Floats
    score: Floats
    called: Bools
    flag: NDArray[np.object_]
    basal: Floats
    stimulus: Floats
    diagnostics: dict[str, Any] = field(default_factory=dict)
    dynamics: Dynamics | None = None
    data: TimeCourses | None = None
    linked: Floats | None = None
    reality_checks: tuple[Check, ...] = ()
    by_context: ContextEdges | None = None
    findings: tuple[Finding, ...] = ()
    fitted_scale: Scale | None = None
    anchored: bool = True

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        *,
        called: Bools,
        weight: Floats | None = None,
        lower: Floats | None = None,
        upper: Floats | None = None,
        score: Floats | None = None,
        flags: Mapping[str, Bools] | None = None,
        basal: Floats | None = None,
        stimulus: Floats | None = None,
        diagnostics: Mapping[str, Any] | None = None,
        dynamics: Dynamics | None = None,
        findings: Sequence[Finding] | None = None,
    ) -> Network:
        """A network with NaN for all that is left out, in which no flagged edge is called.

        >>> net = Network.of(["a", "b"], called=np.ones((2, 2), bool), flags={"bound": np.eye(2, dtype=bool)})
        >>> net.edges.query("called")[["source", "target"]].values.tolist()
        [['a', 'b'], ['b', 'a']]
        """
        size = len(names)
        flag = np.full((size, size), "", dtype=object)
        for reason, where in (flags or {}).items():
            flag[where] = reason
            called = called & ~where
        weight, lower, upper, score = (
            np.full((size, size), np.nan) if matrix is None else matrix for matrix in (weight, lower, upper, score)
        )
        basal, stimulus = (np.full(size, np.nan) if rates is None else rates for rates in (basal, stimulus))
        warnings = {} if findings is None else {"warnings": [finding.sentence for finding in findings]}
        return cls(
            tuple(names),
            *(weight, lower, upper, score),
            called=called,
            flag=flag,
            basal=basal,
            stimulus=stimulus,
            diagnostics=dict(diagnostics or {}) | warnings,
            dynamics=dynamics,
            findings=tuple(findings or ()),
        )

    @cached_property
    def edges(self) -> pd.DataFrame:
        """A row per ordered pair, self-edges included, by source and then by target."""
        import pandas as pd

        names = np.array(self.names, dtype=object)
        pairs = {"source": np.repeat(names, len(names)), "target": np.tile(names, len(names))}
        columns = ("weight", "lower", "upper", "score", "called", "flag")
        linked = np.nan if self.linked is None else self.linked.T.ravel()
        return pd.DataFrame(
            pairs | {column: getattr(self, column).T.ravel() for column in columns} | {"linked": linked}
        )

    @cached_property
    def checks(self) -> pd.DataFrame:
        """A row per reality check: `check`, `value`, `verdict` and `advice`."""
        import pandas as pd

        return pd.DataFrame(self.reality_checks, columns=Check._fields)

    @cached_property
    def nodes(self) -> pd.DataFrame:
        """A row per node, with its basal and stimulated production."""
        import pandas as pd

        return pd.DataFrame({"node": self.names, "basal": self.basal, "stimulus": self.stimulus})

    @cached_property
    def model(self) -> FittedModel:
        """The dynamics beside their data, to simulate. It is an `InputError` if the method gives none."""
        from netcourse.core.prediction.model import FittedModel

        if self.dynamics is None or self.data is None:
            method = self.diagnostics.get("method")
            cause = f"The method {method} gives edges but no" if method else "This network has no"
            raise InputError(f"{cause} fitted model to simulate. Infer the network with auto, dlmra-ml or bayes.")
        return FittedModel(self.dynamics, self.data, self.fitted_scale, self.anchored)

    def predict(
        self,
        inhibit: Mapping[str, float] | None = None,
        treat: Treatments = (),
        *,
        block: Mapping[str, float] | None = None,
        context: str | None = None,
        during: Windows | None = None,
        times: Sequence[float] | None = None,
        until: float | None = None,
        pretreated: bool | None = None,
        level: float = 0.9,
    ) -> Prediction:
        """Predict an experiment that begins at the data's first time.

        Args:
            inhibit: For each knocked-down node, the fraction that is left of the course that it would otherwise follow.
            treat: Treatments seen in the data, with their doses. A label alone has its highest tried dose.
            block: For each blocked node, the share of its activity that is left. Its own level stays free.
            context: The cell line, subject or strain, if the data has several.
            during: For any of these nodes or treatments, one (from, to) or several. Otherwise it acts throughout.
            times: When to report. By default they are evenly spaced `until` the last measured time.
            pretreated: Whether the knockdowns, blocks and drugs with known targets that act at the first time began
                long before it. By default, as in the data.
            level: The probability that each band holds.
        """
        from netcourse.core.prediction.prediction import predict
        from netcourse.core.prediction.question import asked_protocol

        protocol = asked_protocol(self.model.data, inhibit or {}, block or {}, treat, context, during or {})
        return predict(self.model, protocol, times, until, pretreated, level)

    def plot(self, ax: Axes | None = None, *, node: str | None = None, threshold: float | None = None) -> Axes:
        """Draw the called edges, or those that reach a `threshold`, of the whole network or around one `node`."""
        from netcourse.plots.diagram import plot_network

        return plot_network(self, ax, node=node, threshold=threshold)

    def plot_fit(
        self, nodes: str | Sequence[str] | None = None, *, experiments: str | Sequence[str] | None = None
    ) -> Figure:
        """Plot these nodes' measurements against their fitted curves, in all experiments or the named ones."""
        from netcourse.report.fit_figure import plot_fit

        return plot_fit(self, nodes, experiments=experiments)

    def _repr_html_(self) -> str:
        from netcourse.report.notebook import notebook_html

        return notebook_html(self)

    def __repr__(self) -> str:
        between_nodes = int(self.called.sum() - self.called.trace())
        return f"<Network of {len(self.names)} nodes with {between_nodes} called edges between them>"
