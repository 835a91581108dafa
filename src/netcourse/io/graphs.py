"""The called edges between nodes, in the formats that Cytoscape opens."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.network import Network
from netcourse.io.writing import escape

LINKED = 0.5
"""A pair counts as linked if its probability is above this."""

_NODE_KEYS = {"name": "string", "basal": "double", "stimulus": "double", "self_weight": "double"}
_EDGE_KEYS = {"interaction": "string", "weight": "double", "lower": "double", "upper": "double", "score": "double"}


def called_edges(network: Network) -> list[tuple[int, int]]:
    """The source and target of each called edge between two nodes, from the highest score down."""
    return ranked_edges(network, network.called)


def ranked_edges(network: Network, chosen: Bools, most: int | None = None) -> list[tuple[int, int]]:
    """The source and target of the `chosen` edges between two nodes, from the highest score down."""
    return _ranked(network.score, chosen & ~np.eye(len(chosen), dtype=bool), most)


def linked_pairs(network: Network, chosen: Bools | None = None) -> list[tuple[int, int]]:
    """The pairs that are probably connected but have no called, or `chosen`, edge; the most probable first."""
    if network.linked is None:
        return []
    chosen = network.called if chosen is None else chosen
    return _ranked(network.linked, np.tril((network.linked > LINKED) & ~chosen & ~chosen.T, -1))


def _ranked(values: Floats, where: Bools, most: int | None = None) -> list[tuple[int, int]]:
    sources, targets = np.nonzero(where.T)
    order = np.argsort(-values[targets, sources], kind="stable")[:most]
    return list(zip(sources[order].tolist(), targets[order].tolist(), strict=True))


def signs(network: Network) -> Ints:
    """The sign of each weight, or 0 if it has none or its interval spans zero."""
    unsure = (network.lower < 0) & (network.upper > 0)
    return np.where(unsure, 0, np.sign(np.nan_to_num(network.weight))).astype(np.int64)


def interaction(sign: float) -> str:
    """The verb for an edge, which may have no sign."""
    return "activates" if sign > 0 else "inhibits" if sign < 0 else "regulates"


def write_sif(network: Network, path: Path) -> None:
    """A line for each edge, and one for each node that has none."""
    edges, sign, names = called_edges(network), signs(network), [escape(name) for name in network.names]
    lines = [f"{names[s]}\t{interaction(sign[t, s])}\t{names[t]}\n" for s, t in edges]
    lines += [f"{names[node]}\n" for node in sorted(set(range(len(names))).difference(*edges))]
    path.write_text("".join(lines), encoding="utf-8")


def write_graphml(network: Network, path: Path) -> None:
    """Every node and called edge, with their numbers. A number that the method does not give is left out."""
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for owner, keys in (("node", _NODE_KEYS), ("edge", _EDGE_KEYS)):
        for key, kind in keys.items():
            ElementTree.SubElement(root, "key", {"id": key, "for": owner, "attr.name": key, "attr.type": kind})
    graph, names = ElementTree.SubElement(root, "graph", id="netcourse", edgedefault="directed"), network.names
    for node, name in enumerate(names):
        values = name, network.basal[node], network.stimulus[node], network.weight[node, node]
        _describe(ElementTree.SubElement(graph, "node", id=name), dict(zip(_NODE_KEYS, values, strict=True)))
    sign = signs(network)
    for source, target in called_edges(network):
        numbers = {key: getattr(network, key)[target, source] for key in _EDGE_KEYS if key != "interaction"}
        edge = ElementTree.SubElement(graph, "edge", source=names[source], target=names[target])
        _describe(edge, {"interaction": interaction(sign[target, source])} | numbers)
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _describe(element: ElementTree.Element, values: dict[str, str | float]) -> None:
    for key, value in values.items():
        if isinstance(value, str) or np.isfinite(value):
            ElementTree.SubElement(element, "data", key=key).text = str(value)
