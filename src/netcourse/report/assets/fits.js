// Data against fit: a small plot a node.

const PLOTS_A_PAGE = 12;
const FRAME = { width: 250, height: 165, left: 44, right: 242, top: 8, bottom: 134 };

/** Round numbers between two bounds. */
function ticks(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => (high - low) / size <= 5);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, index) => (first + index) * step);
}

/** A linear map from the range of some values, widened by a share of itself, onto two pixels. */
function axisOf(values, margin, from, to) {
  const known = values.filter((value) => value !== null);
  const least = known.reduce((a, b) => Math.min(a, b), known[0] ?? 0);
  const most = known.reduce((a, b) => Math.max(a, b), least);
  const room = most > least ? margin * (most - least) : Math.abs(most) / 10 || 1;
  const [low, high] = [least - room, most + room];
  return { ticks: ticks(low, high), at: (value) => from + ((value - low) / (high - low)) * (to - from) };
}

function seriesShape(course, row, x, y, role) {
  const group = svg("g", { class: role });
  const clamped = (value) => Math.max(-1e4, Math.min(1e4, y.at(value)));
  if (course.curve) {
    const { times, fit, lower, upper } = course.curve;
    const along = (levels, otherwise) => levels.map((level, k) => [x.at(times[k]), clamped(level ?? otherwise)]);
    if ([...lower[row], ...upper[row]].some((level) => level !== null)) {
      const outline = [...along(lower[row], -Infinity), ...along(upper[row], Infinity).reverse()];
      group.append(svg("polygon", { class: "band", points: outline.join(" ") }));
    }
    const line = along(fit[row], 0).filter((_, k) => fit[row][k] !== null);
    group.append(svg("polyline", { class: "fit", points: line.join(" ") }));
  }
  for (const replicate of course.values[row]) {
    replicate.forEach((value, k) => {
      if (value !== null) group.append(svg("circle", { class: "point", cx: x.at(course.times[k]), cy: y.at(value), r: 2.8 }));
    });
  }
  return group;
}

function plotOf(row, course, reference) {
  const shown = reference ? [reference, course] : [course];
  const x = axisOf(shown.flatMap((one) => one.times), 0.03, FRAME.left, FRAME.right);
  const y = axisOf(shown.flatMap((one) => one.values[row].flat()), 0.2, FRAME.bottom, FRAME.top);
  const area = [FRAME.left, FRAME.top, FRAME.right - FRAME.left, FRAME.bottom - FRAME.top];
  const label = (atX, atY, anchor, text) => svg("text", { x: atX, y: atY, "text-anchor": anchor }, text);
  const across = (kind, x1, x2, height) => svg("line", { class: kind, x1, x2, y1: height, y2: height });
  const plot = svg(
    "svg",
    { viewBox: `0 0 ${FRAME.width} ${FRAME.height}`, role: "img" },
    ...y.ticks.map((tick) => across("grid", FRAME.left, FRAME.right, y.at(tick))),
    ...y.ticks.map((tick) => label(FRAME.left - 5, y.at(tick) + 3, "end", formatted(tick, 6))),
    ...x.ticks.map((tick) => label(x.at(tick), FRAME.bottom + 14, "middle", formatted(tick, 6))),
    label((FRAME.left + FRAME.right) / 2, FRAME.height - 3, "middle", report.timeUnit ? `time (${report.timeUnit})` : "time"),
    ...course.times
      .slice(1)
      .flatMap((end, k) => (course.treated[k] ? [across("treated", x.at(course.times[k]), x.at(end), FRAME.bottom)] : [])),
    // An inner svg clips what leaves the axes.
    svg(
      "svg",
      { x: area[0], y: area[1], width: area[2], height: area[3], viewBox: area.join(" ") },
      ...shown.map((one) => seriesShape(one, row, x, y, one === course ? "main" : "reference")),
    ),
  );
  const node = report.plotted[row];
  const remark = html("span", { class: "hint" }, course.perturbed.includes(node) ? " perturbed" : "");
  return html("figure", {}, html("figcaption", {}, report.nodes[node], remark), plot);
}

function drawPlots() {
  const [course, reference] = ["experiment", "reference"].map((id) => report.courses[byId(id).value]);
  const matches = searchFor(byId("node-search"));
  const rows = [...report.plotted.keys()].filter((row) => matches(report.nodes[report.plotted[row]]));
  const plot = (row) => plotOf(row, course, reference === course ? undefined : reference);
  paged(byId("plot-pages"), rows, PLOTS_A_PAGE, (page) => byId("plots").replaceChildren(...page.map(plot)));
}

const experimentOptions = () => report.courses.map((course, value) => html("option", { value }, course.name));
const isControl = (course) => !course.perturbed.length && !course.treatments.length;
byId("experiment").append(...experimentOptions());
byId("reference").append(html("option", { value: -1 }, "nothing"), ...experimentOptions());
const firstChanged = report.courses.findIndex((course) => !isControl(course));
if (firstChanged >= 0) {
  byId("experiment").value = firstChanged;
  byId("reference").value = report.courses.findIndex(isControl);
}
byId("experiment").onchange = byId("reference").onchange = byId("node-search").oninput = drawPlots;
if (report.plotted.length < report.nodes.length) {
  byId("plotted").append(`The ${counted(report.plotted.length)} nodes with the most called edges are plotted.`);
}
drawPlots();
