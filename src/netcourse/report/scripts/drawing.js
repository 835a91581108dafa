// A drawing as SVG. Its look is all in attributes, so that a saved copy needs no style sheet.

import { report } from "#data";
import { svg } from "#dom";
import { FONT } from "#neighbours";

const MARGIN = 12;
const KEY_HEIGHT = 18;

/** @param {Pick<Stroke, "kind" | "called" | "way">} stroke */
function strokeShape({ kind, called, way }) {
  const { colour, head } = report.looks[kind];
  const [base, tip] = way.slice(-2);
  const path = svg("path", {
    d: `M${way[0]}L${way[1]}C${way.slice(2, -1).join(" ")}${head.length ? "" : `L${tip}`}`,
    fill: "none",
    stroke: colour,
    "stroke-width": 1.5,
    "stroke-dasharray": kind === "linked" ? "1.5 3" : called ? "none" : "6 4",
  });
  const group = svg("g", { class: kind === "linked" ? "link" : `edge ${kind}${called ? "" : " uncalled"}` }, path);
  if (head.length) {
    const turn = (180 / Math.PI) * Math.atan2(tip[1] - base[1], tip[0] - base[0]);
    const transform = `translate(${base}) rotate(${turn.toFixed(1)})`;
    group.append(svg("polygon", { points: head.join(" "), fill: colour, transform }));
  }
  return group;
}

/**
 * @param {Box} box
 * @param {boolean} marked
 */
function boxShape({ node, centre: [x, y], size: [width, height] }, marked) {
  const lines = report.labels[node];
  const look = marked
    ? { fill: "#ffe08a", stroke: "#1c2530", "stroke-width": 2 }
    : { fill: "#f2f2f2", stroke: "#7f7f7f" };
  const middle = (lines.length - 1) / 2;
  return svg(
    "g",
    { class: marked ? "node marked" : "node", "data-node": node, role: "button", "aria-label": report.nodes[node] },
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 5, "stroke-width": 1, ...look }),
    ...lines.map((line, row) => {
      const baseline = y + (row - middle) * report.lineHeight + 0.35 * report.fontSize;
      return svg("text", { x, y: baseline, "text-anchor": "middle" }, line);
    }),
  );
}

/**
 * The left, top, width and height of a drawing, with a margin.
 * @param {Box[]} boxes
 * @param {{ way: Point[] }[]} lines
 */
export function frameOf(boxes, lines) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const rims = boxes.flatMap(({ centre, size }) => [centre[axis] - size[axis] / 2, centre[axis] + size[axis] / 2]);
    const all = [...rims, ...lines.flatMap(({ way }) => way.map((point) => point[axis]))];
    return [Math.min(...all) - MARGIN, Math.max(...all) + MARGIN];
  });
  return [left, top, right - left, bottom - top];
}

/**
 * With a search, all but the nodes that it found, their lines and their neighbours fades.
 * @param {Drawing} drawing
 * @param {View} view
 */
export function shapesOf({ boxes, strokes }, { found, touches }) {
  const own = strokes.filter(touches);
  const near = new Set([...(found ?? []), ...own.flatMap((stroke) => [stroke.source, stroke.target])]);
  const nodes = boxes.map((box) => {
    const shape = boxShape(box, found?.has(box.node) ?? false);
    if (found && !near.has(box.node)) shape.setAttribute("opacity", "0.4");
    return shape;
  });
  return svg(
    "g",
    { "font-family": FONT, "font-size": report.fontSize },
    svg("g", { class: "faded", opacity: 0.1 }, ...strokes.filter((stroke) => !touches(stroke)).map(strokeShape)),
    svg("g", { class: "own" }, ...own.map(strokeShape)),
    ...nodes,
  );
}

/**
 * A sample of each kind of line that is drawn, with its meaning.
 * @param {Stroke[]} strokes
 */
export function keyFor(strokes) {
  const way = [0, 0, 8, 16, 22, 30].map((x) => /** @type {Point} */ ([x, KEY_HEIGHT / 2]));
  const kinds = /** @type {Kind[]} */ (Object.keys(report.looks));
  const entries = kinds
    .filter((kind) => strokes.some((stroke) => stroke.kind === kind))
    .map((kind) => ({ meaning: report.looks[kind].meaning, sample: strokeShape({ kind, called: true, way }) }));
  if (strokes.some((stroke) => stroke.kind !== "linked" && !stroke.called)) {
    const sample = svg("path", { d: `M${way[0]}h30`, stroke: "#444", "stroke-width": 1.5, "stroke-dasharray": "6 4" });
    entries.push({ meaning: "not called", sample: svg("g", {}, sample) });
  }
  return entries;
}

/**
 * The drawing with its key beneath it, as a picture of its own.
 * @param {Drawing} drawing
 * @param {View} view
 * @param {string} description
 */
export function pictureOf(drawing, view, description) {
  const [left, top, across, down] = frameOf(drawing.boxes, drawing.strokes);
  const key = keyFor(drawing.strokes).map(({ meaning, sample }, row) =>
    svg(
      "g",
      {
        transform: `translate(${left + MARGIN},${top + down + row * KEY_HEIGHT})`,
        "font-family": FONT,
        "font-size": 11,
      },
      sample,
      svg("text", { x: 38, y: 13 }, meaning),
    ),
  );
  const [width, height] = [Math.ceil(Math.max(across, 200)), Math.ceil(down + key.length * KEY_HEIGHT + MARGIN)];
  return svg(
    "svg",
    { viewBox: `${left} ${top} ${width} ${height}`, width, height },
    svg("desc", {}, description),
    svg("rect", { x: left, y: top, width, height, fill: "#fff" }),
    shapesOf(drawing, view),
    ...key,
  );
}
