"""What a fit found, in sentences and cells: the same in the terminal, the report and a notebook."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from netcourse import __version__
from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.network import Network
from netcourse.core.wording import counted, listed
from netcourse.io.graphs import called_edges, interaction, signs

_DIFFERS = 0.5
_MEASURES = {
    "variation explained": "median share of a node's variation explained, {value:.2f}",
    "held-out error": "error on withheld data relative to the best naive guess, {value:.2f}",
    "calls on shuffled data": "edges called after shuffling the times, {value:.0f}",
    "stability between halves": "share of one half's confident edges found in the other half, {value:.2f}",
}
_TERMS = {
    "model": ("Model", "An open model has free edges; one of transitions moves cells between states."),
    "converged": ("Settled", "Whether more rounds of fitting would have changed little."),
    "rounds": ("Rounds", "How often the fit was refined."),
    "sse": ("Sum of squared errors", "Between the fitted curves and the data, in the data's units."),
    "noise": ("Noise", "The scatter of a measurement, as a share of its node's level."),
    "misfit": ("Departure from a linear model", "In the same unit as the noise."),
    "outliers": ("Outliers", "Measurements so far from the rest that the fit gives them little weight."),
    "lack_of_fit": ("Lack of fit", "About 1 if the errors are no more than noise."),
    "explored": ("Search coverage", "Near 1 if the search for each node's regulators left little untried."),
    "lag": ("Delay", "From a change in a regulator to its effect, in the data's unit of time."),
    "knee": ("Saturation", "Where a regulator's effect starts to level off, as a share of its range."),
    "starts_at_best": ("Starts that agree", "How many random starts of the fit reached its best result."),
    "bootstrap": ("Refits", "How many refits to simulated data gave the intervals."),
    "quorum": ("Votes needed", "The share of the experiments that must find an edge for it to be called."),
}


class Detail(NamedTuple):
    term: str
    value: str
    meaning: str


class Difference(NamedTuple):
    """An edge with a weight of its own in one context. `score` and `weight` hold there, and `elsewhere` is a mean.

    Neither weight has an interval of its own, so both are NaN if the edge's interval spans zero.
    """

    source: int
    target: int
    context: str
    probability: float
    score: float
    weight: float
    elsewhere: float


class Treatment(NamedTuple):
    """What a treatment does.

    Attributes:
        blocks: Each known target, with the share of its activity that is left at the highest dose; NaN if not learnt.
        acts_on: The nodes whose rates it was found to change; None if the method does not look.
    """

    label: str
    blocks: dict[str, float]
    acts_on: list[str] | None

    def effect(self) -> str:
        """What follows the label in a sentence.

        >>> Treatment("trametinib", {"pMEK": 0.08}, ["pAKT"]).effect()
        'blocks pMEK (to roughly 8 % of its activity at the highest dose), and changes the level of pAKT'
        """
        blocked = [
            node if np.isnan(left) else f"{node} (to roughly {100 * left:.0f} % of its activity at the highest dose)"
            for node, left in self.blocks.items()
        ]
        if blocked:
            return f"blocks {listed(blocked)}" + (
                f", and changes the level of {listed(self.acts_on)}" if self.acts_on else ""
            )
        return f"acts on {listed(self.acts_on or ())}"


def gives_probabilities(network: Network) -> bool:
    """Whether a score is the probability of its edge, and not only a rank."""
    return network.linked is not None or network.diagnostics.get("method") in ("bayes", "dlmra-ml", "lotka-volterra")


def score_text(score: float, probability: bool) -> str:
    """A probability is rounded down, so that none seems to reach a threshold, and none is shown as certain.

    >>> score_text(0.89996, True), score_text(1, True), score_text(12.345, False)
    ('0.899', '>0.999', '12.3')
    """
    if np.isnan(score) or not probability:
        return "-" if np.isnan(score) else f"{score:.3g}"
    return ">0.999" if score > 0.999 else f"{np.floor(1000 * score + 1e-9) / 1000:.3f}"


def signed(number: float) -> str:
    """A weight to three digits.

    >>> signed(0.12345), signed(-0.0), signed(np.nan)
    ('+0.123', '0', 'sign unknown')
    """
    return "sign unknown" if np.isnan(number) else f"{number:+.3g}" if number else "0"


def edge_rows(network: Network, edges: Sequence[tuple[int, int]]) -> list[list[str]]:
    """A heading and a row for each edge. One whose interval spans zero gets no sign, and so no weight."""
    names, sign, probability = network.names, signs(network), gives_probabilities(network)
    rows = [["edge", "weight", "95 % interval", "probability" if probability else "score"]]
    for source, target in edges:
        edge = target, source
        lower, upper = network.lower[edge], network.upper[edge]
        rows.append(
            [
                f"{names[source]} {interaction(sign[edge])} {names[target]}",
                signed(network.weight[edge]) if sign[edge] else "-" if np.isnan(lower) else "sign unknown",
                "-" if np.isnan(lower) else f"{signed(lower)} to {signed(upper)}",
                score_text(network.score[edge], probability),
            ]
        )
    return rows


def calls(network: Network) -> str:
    """How many edges are called and, if scores are probabilities, how many of them are likely to be false."""
    edges, size = called_edges(network), len(network.names)
    text = f"{counted(len(edges), 'edge')} among {counted(size * (size - 1), 'ordered pair')} of nodes"
    if edges and gives_probabilities(network):
        false = sum(1 - network.score[target, source] for source, target in edges)
        text += f", with {f'{false:,.1f}' if false >= 0.1 else 'under 0.1'} expected to be false"
    return text


def treatments(network: Network) -> list[Treatment]:
    """Each treatment of which something is known or was learnt."""
    found, learnt = (network.diagnostics.get(key, {}) for key in ("treatment_targets", "blocks"))
    stated = network.data.targets if network.data else {}
    return [
        Treatment(label, dict.fromkeys(stated.get(label, ()), np.nan) | learnt.get(label, {}), found.get(label))
        for label in found | learnt
    ]


def differences(network: Network) -> list[Difference]:
    """The edges that probably have a weight of their own in some context, the likeliest first."""
    if (within := network.by_context) is None or network.data is None:
        return []
    found, sign, contexts = [], signs(network), network.data.contexts
    likely = (within.differs > _DIFFERS).any(axis=(0, 1)) & ~np.eye(len(network.names), dtype=bool)
    for target, source in np.argwhere(likely).tolist():
        differs, weight = within.differs[..., target, source], within.weight[:, target, source]
        # The usual context is like most others. Between equal groups, it is the one in which the edge is weakest.
        apart = differs > differs.max() / 2
        odd = apart[np.lexsort([np.abs(weight), apart.sum(axis=1), ~apart.any(axis=1)])[0]]
        for context in np.flatnonzero(odd).tolist():
            weights = (weight[context], weight[~odd].mean()) if sign[target, source] else (np.nan, np.nan)
            numbers = differs[context].max(), within.score[context, target, source], *weights
            found.append(Difference(source, target, contexts[context], *numbers))
    return sorted(found, key=lambda difference: -difference.probability)


def context_fate(network: Network) -> str:
    """Whether the contexts differ; nothing if they were not fitted apart."""
    if (within := network.by_context) is None or network.data is None:
        return ""
    contexts = network.data.contexts
    named = " and ".join(contexts) if len(contexts) == 2 else listed(contexts)
    shared = f"The network covers {named} together, with average weights."
    if np.isnan(within.differs).all():
        return (
            f"{shared} They are too many to look for differences. To compare a few, infer a network from those alone."
        )
    if edges := {(one.source, one.target) for one in differences(network)}:
        text = f"{counted(len(edges), 'edge')} probably {'differs' if len(edges) == 1 else 'differ'} between them."
        uncalled = sum(not network.called[target, source] for source, target in edges)
        doubt = f" Of these, {uncalled:,} {'is' if uncalled == 1 else 'are'} not called, and may point the other way."
        return f"{shared} {text}{doubt * bool(uncalled)} The weights in each context have no intervals."
    return f"{shared} No edge is likely to differ between them, though a small difference may go unseen."


def prior_fate(network: Network) -> str:
    """How much of the prior was used, and how far the data bore it out; nothing if there was none."""
    if not (prior := network.diagnostics.get("prior")):
        return ""
    text = f"The fit used {prior['used']:,} of the prior's {counted(prior['given'], 'edge')}"
    text += f", {prior['through_unmeasured']:,} of them through unmeasured nodes" * bool(prior["through_unmeasured"])
    overruled = listed(f"{source} to {target}" for source, target in prior["overruled"])
    return (
        f"{text}. Its trust in the prior is {prior['trust']:.2f}, on a scale from 0 to 1. "
        f"The data overruled {overruled or 'none of its edges'}."
    )


def ruled_out(network: Network) -> Bools:
    """Which nodes were not allowed to act on any other, as those outside `regulators` are."""
    size = len(network.names)
    return np.asarray(((network.flag == "forbidden") | np.eye(size, dtype=bool)).all(axis=0) & (size > 1))


def restriction(network: Network) -> str:
    """How many nodes were allowed to act on others; nothing if all were."""
    allowed, size = int((~ruled_out(network)).sum()), len(network.names)
    verb = "was" if allowed == 1 else "were"
    return f"Only {allowed:,} of the {size:,} nodes {verb} allowed to act on others." * (allowed < size)


def repeated_starts(data: TimeCourses) -> Floats:
    """The first samples that an earlier course has too, since one control starts both: shape (samples, nodes).

    A sample in which all nodes are equal is no repeat, since every course of fold changes starts so.
    """
    seen, repeated = Counter[bytes](), []
    for course in data.courses:
        own = Counter[bytes]()
        for sample in course.values[:, 0]:
            if np.unique(sample[np.isfinite(sample)]).size > 1:
                own[key := sample.tobytes()] += 1
                if own[key] <= seen[key]:
                    repeated.append(sample)
        seen |= own
    return np.reshape(repeated, (-1, len(data.nodes)))


def sample_count(data: TimeCourses) -> str:
    """How many samples, or single cells, were measured."""
    count = sum(int(np.isfinite(course.values).any(axis=2).sum()) for course in data.courses)
    return counted(count - len(repeated_starts(data)), "cell" if data.single_cells else "sample")


def methods_text(network: Network, data: TimeCourses, seed: int) -> str:
    """A draft for the methods section of a paper."""
    scale = "logarithmic" if (network.fitted_scale or data.scale) == "log" else "linear"
    contexts = f" in {counted(len(data.contexts), 'context')}" * (len(data.contexts) > 1)
    method = f"method {network.diagnostics['method']}, " if "method" in network.diagnostics else ""
    checks = "; ".join(
        _MEASURES.get(check.check, "{name}, {value:.3g}").format(name=check.check, value=check.value)
        + f" ({check.verdict})"
        for check in network.reality_checks
        if not np.isnan(check.value)
    )
    blocks = "; ".join(f"{drug}, {' and '.join(nodes)}" for drug, nodes in data.targets.items() if nodes)
    sentences = [
        f"We inferred a network of {counted(len(data.nodes), 'node')} from {counted(len(data.courses), 'time course')}"
        f"{contexts} ({sample_count(data)}, fitted on a {scale} scale) "
        f"with netcourse {__version__} ({method}seed {seed}).",
        f"Each drug was taken to block the activity of its stated targets ({blocks})." * bool(blocks),
        restriction(network),
        f"The fit called {calls(network)}.",
        prior_fate(network),
        f"The reality checks gave: {checks}." * bool(checks),
    ]
    return " ".join(filter(None, sentences))


def nuisances(network: Network) -> dict[str, str]:
    """The standard deviation of each cause of variation that is no edge, the largest first."""
    sizes = sorted(network.diagnostics.get("nuisances", {}).items(), key=lambda item: -item[1])
    return {name: f"{100 * size:.{int(size < 0.1)}f} %" for name, size in sizes}


def details(network: Network) -> Iterator[Detail]:
    """The diagnostics that a reader can use, explained. The record has all of them."""
    for key, (term, meaning) in _TERMS.items():
        match network.diagnostics.get(key):
            case bool(value):
                yield Detail(term, "yes" if value else "no", meaning)
            case float(number):
                yield Detail(term, f"{number:.3g}", meaning)
            case int() | str() as plain:
                yield Detail(term, str(plain), meaning)
