// One node in one experiment: its measurements, its fitted curve and its band.

import { report } from "#data";
import { svg } from "#dom";
import { formatted } from "#wording";

const FRAME = { width: 250, height: 165, left: 50, right: 240, top: 8, bottom: 132 };
const rowOf = new Map(report.plotted.map((node, row) => [node, row]));

/** @typedef {{ ticks: number[], at: (value: number) => number }} Axis */

/**
 * @param {Course} course
 * @param {number} node
 */
function seriesOf(course, node) {
  const row = rowOf.get(node) ?? 0;
  const [measured, fitted] = [course.replicates * course.times.length, course.curveTimes.length];
  const length = measured + 3 * fitted;
  // Only this node's part is decoded. Four characters hold three bytes.
  const [first, last] = [4 * row * length, 4 * (row + 1) * length];
  const text = atob(course.packed.slice(4 * Math.floor(first / 3), 4 * Math.ceil(last / 3)));
  const bytes = new DataView(Uint8Array.from(text, (letter) => letter.charCodeAt(0)).buffer, first % 3);
  const values = Array.from({ length }, (_, index) => bytes.getFloat32(4 * index, true) + report.floors[row]);
  const [fit, lower, upper] = [0, 1, 2].map((part) => values.slice(measured + part * fitted).slice(0, fitted));
  return { course, points: values.slice(0, measured), fit, lower, upper };
}

/**
 * A linear map from the range of some values, widened by a share of itself, onto two pixels; with round ticks.
 * @param {number[]} values
 * @param {number} margin
 * @param {number} from
 * @param {number} to
 * @returns {Axis}
 */
function axisOf(values, margin, from, to) {
  const known = values.filter(Number.isFinite);
  const least = known.reduce((a, b) => Math.min(a, b), known[0] ?? 0);
  const most = known.reduce((a, b) => Math.max(a, b), least);
  const room = most - least > 1e-12 * Math.abs(most) ? margin * (most - least) : Math.abs(most) / 10 || 1;
  const [low, high] = [least - room, most + room];
  const power = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = power * ([1, 2, 5].find((factor) => (high - low) / (factor * power) <= 5) ?? 10);
  const first = Math.ceil(low / step);
  const ticks = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
  return { ticks, at: (value) => from + ((value - low) / (high - low)) * (to - from) };
}

/**
 * @param {ReturnType<typeof seriesOf>} series
 * @param {Axis} x
 * @param {Axis} y
 * @param {"main" | "reference"} role
 */
function seriesShape({ course, points, fit, lower, upper }, x, y, role) {
  /** @param {number[]} levels */
  const along = (levels) =>
    levels.flatMap((level, index) => {
      const height = Math.max(FRAME.top, Math.min(FRAME.bottom, y.at(level)));
      return Number.isNaN(level) ? [] : `${x.at(course.curveTimes[index]).toFixed(1)},${height.toFixed(1)}`;
    });
  const group = svg("g", { class: role });
  const outline = [...along(lower), ...along(upper).reverse()];
  if (outline.length && role === "main") group.append(svg("polygon", { class: "band", points: outline.join(" ") }));
  if (fit.length) group.append(svg("polyline", { class: "fit", points: along(fit).join(" ") }));
  for (const [index, value] of points.entries()) {
    const cx = x.at(course.times[index % course.times.length]);
    if (Number.isFinite(value)) group.append(svg("circle", { class: "point", cx, cy: y.at(value), r: 2.8 }));
  }
  return group;
}

/**
 * The axes take in the points and the whole of the fitted curve, however far it strays.
 * @param {number} node
 * @param {Course} course
 * @param {Course | undefined} reference
 */
export function chartOf(node, course, reference) {
  const main = seriesOf(course, node);
  const all = reference ? [seriesOf(reference, node), main] : [main];
  const times = all.flatMap((series) => series.course.times);
  const x = axisOf(times, 0.03, FRAME.left, FRAME.right);
  const y = axisOf([...all.flatMap((series) => series.points), ...main.fit], 0.12, FRAME.bottom, FRAME.top);
  /** @type {(atX: number, atY: number, anchor: string, text: string) => Node} */
  const label = (atX, atY, anchor, text) => svg("text", { x: atX, y: atY, "text-anchor": anchor }, text);
  /** @type {(kind: string, x1: number, x2: number, height: number) => Node} */
  const across = (kind, x1, x2, height) => svg("line", { class: kind, x1, x2, y1: height, y2: height });
  const treated = course.times
    .slice(1)
    .flatMap((end, k) => (course.treated[k] ? across("treated", x.at(course.times[k]), x.at(end), FRAME.bottom) : []));
  const unit = report.timeUnit ? ` (${report.timeUnit})` : "";
  return svg(
    "svg",
    { viewBox: `0 0 ${FRAME.width} ${FRAME.height}`, role: "img", "aria-label": `${report.nodes[node]} over time` },
    ...y.ticks.map((tick) => across("grid", FRAME.left, FRAME.right, y.at(tick))),
    ...y.ticks.map((tick) => label(FRAME.left - 5, y.at(tick) + 4, "end", formatted(tick, 10))),
    ...x.ticks.map((tick) => label(x.at(tick), FRAME.bottom + 15, "middle", formatted(tick, 10))),
    label((FRAME.left + FRAME.right) / 2, FRAME.height - 4, "middle", `time${unit}`),
    ...treated,
    ...all.map((series) => seriesShape(series, x, y, series === main ? "main" : "reference")),
  );
}
