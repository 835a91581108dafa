// One node's regulators and targets: in words, and as a diagram that any node can have, however large the network.

import { candidates, kindOf, links, report, scoreText } from "#data";
import { byId, html } from "#dom";
import { follow, nodeButton } from "#state";
import { grouped, probability } from "#wording";

const MOST_LISTED = 12;
const MOST_A_SIDE = 40;
const BEST_UNCALLED = 3;
const [GAP, HEAD, ROW_GAP, PORT_GAP] = [110, 8, 10, 11];

export const FONT = "Arial, Helvetica, sans-serif";
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
ruler.font = `${report.fontSize}px ${FONT}`;

/**
 * @param {number} node
 * @returns {Point}
 */
function sizeOf(node) {
  const lines = report.labels[node];
  return [
    Math.max(...lines.map((line) => ruler.measureText(line).width), 20) + 16,
    lines.length * report.lineHeight + 7,
  ];
}

/**
 * Regulators stand to the left of the node, and targets and linked nodes to its right. No line can pass a box.
 * @param {number} node
 * @param {Omit<Stroke, "way">[]} wanted The node's edges and links, the best first.
 * @returns {Drawing}
 */
export function neighbourhood(node, wanted) {
  const incoming = wanted.filter((stroke) => stroke.target === node && stroke.kind !== "linked");
  const sides = [incoming, wanted.filter((stroke) => !incoming.includes(stroke))].map((s) => s.slice(0, MOST_A_SIDE));
  const [width, height] = sizeOf(node);
  const tall = Math.max(height, ...sides.map((side) => PORT_GAP * (side.length + 1)));
  /** @type {Drawing} */
  const drawing = { boxes: [{ node, centre: [0, 0], size: [width, tall] }], strokes: [] };
  for (const [position, side] of sides.entries()) {
    const out = position ? 1 : -1;
    const others = side.map((stroke) => (stroke.source === node ? stroke.target : stroke.source));
    const sizes = others.map(sizeOf);
    const [near, far] = [out * (width / 2 + 2), out * (width / 2 + GAP + 2 * side.length)];
    let top = -sizes.reduce((sum, size) => sum + size[1] + ROW_GAP, -ROW_GAP) / 2;
    for (const [row, size] of sizes.entries()) {
      const [port, y, middle] = [PORT_GAP * (row - (side.length - 1) / 2), top + size[1] / 2, (near + far) / 2];
      const along = [near, near + out * HEAD, middle, middle, far - out * HEAD, far];
      const way = along.map((x, step) => /** @type {Point} */ ([x, step < 3 ? port : y]));
      drawing.boxes.push({ node: others[row], centre: [far + out * (size[0] / 2 + 2), y], size });
      drawing.strokes.push({ ...side[row], way: position ? way : way.toReversed() });
      top += size[1] + ROW_GAP;
    }
  }
  return drawing;
}

/**
 * @param {number} node
 * @param {string} note
 */
const mention = (node, note) =>
  html("span", { class: "mention" }, nodeButton(node), " ", html("span", {}, `(${note})`));

/**
 * @param {string} term
 * @param {(Node | string)[]} items
 * @param {string} [otherwise]
 */
function entry(term, items, otherwise = "No edge is shown, but one may exist.") {
  const more = items.length > MOST_LISTED ? [`and ${grouped(items.length - MOST_LISTED)} more`] : [];
  const shown = items.length ? items.slice(0, MOST_LISTED) : [otherwise];
  return [html("dt", {}, term), html("dd", {}, ...shown, ...more)];
}

/**
 * @param {View} view
 * @param {number} node
 */
function describe(view, node) {
  const name = report.nodes[node];
  /** @type {(edges: Edge[], end: keyof Pair) => Node[]} */
  const mentions = (edges, end) =>
    edges
      .filter((edge) => edge[end === "source" ? "target" : "source"] === node)
      .map((edge) => mention(edge[end], `${report.looks[kindOf(edge)].meaning}, ${scoreText(edge.score)}`));
  const regulators = mentions(view.passing, "source");
  const below = candidates.filter((edge) => edge.target === node && edge.score).slice(0, BEST_UNCALLED);
  const linked = links
    .filter(view.touches)
    .map((link) => mention(link.source === node ? link.target : link.source, probability(link.linked)));
  const treatments = report.treatments
    .filter((one) => one.nodes.includes(node))
    .map((one) => html("span", {}, one.label));
  const untested = report.ruledOut.includes(node) ? "Not tested: you ruled it out as a regulator." : undefined;
  return [
    ...entry(`What acts on ${name}`, regulators),
    ...(regulators.length || !below.length ? [] : entry("Best candidates, not shown", mentions(below, "source"))),
    ...entry(`What ${name} acts on`, mentions(view.passing, "target"), untested),
    ...(linked.length ? entry("Linked, direction unknown", linked) : []),
    ...(treatments.length ? entry(`Treatments that act on ${name}`, treatments) : []),
  ];
}

follow(["query", "threshold"], (view) => {
  byId("neighbours").replaceChildren(...(view.node === null ? [] : describe(view, view.node)));
  byId("neighbours").hidden = view.node === null;
});
