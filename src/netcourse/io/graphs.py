"""The called edges between nodes, in the formats that Cytoscape opens."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from netcourse.core.network import Network
from netcourse.io.writing import escape

_NODE_KEYS = {"name": "string", "basal": "double", "stimulus": "double", "self_weight": "double"}
_EDGE_KEYS = {"interaction": "string", "weight": "double", "lower": "double", "upper": "double", "score": "double"}


def called_edges(network: Network) -> list[tuple[int, int]]:
    """The source and target of each called edge between two nodes, from the highest score down."""
    sources, targets = np.nonzero(network.called.T & ~np.eye(len(network.names), dtype=bool))
    order = np.argsort(-network.score[targets, sources], kind="stable")
    return list(zip(sources[order].tolist(), targets[order].tolist(), strict=True))


def interaction(weight: float) -> str:
    """The verb for an edge, which may have no sign."""
    return "activates" if weight > 0 else "inhibits" if weight < 0 else "regulates"


def write_sif(network: Network, path: Path) -> None:
    """A line for each edge, and one for each node that has none."""
    edges, names = called_edges(network), [escape(name) for name in network.names]
    lines = [f"{names[s]}\t{interaction(network.weight[t, s])}\t{names[t]}\n" for s, t in edges]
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
    for source, target in called_edges(network):
        numbers = {key: getattr(network, key)[target, source] for key in _EDGE_KEYS if key != "interaction"}
        edge = ElementTree.SubElement(graph, "edge", source=names[source], target=names[target])
        _describe(edge, {"interaction": interaction(numbers["weight"])} | numbers)
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _describe(element: ElementTree.Element, values: dict[str, str | float]) -> None:
    for key, value in values.items():
        if isinstance(value, str) or np.isfinite(value):
            ElementTree.SubElement(element, "data", key=key).text = str(value)
