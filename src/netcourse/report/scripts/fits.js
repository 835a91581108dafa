// Where the fit fails: errors by node and by experiment, and a plot of each node in each experiment, the worst first.

import { chartOf } from "#chart";
import { nodesInOrder, report } from "#data";
import { button, byId, html, typed } from "#dom";
import { searchPhrase } from "#filters";
import { Pager } from "#pager";
import { choose, follow, nodeButton } from "#state";
import { Table } from "#table";
import { counted, formatted, grouped } from "#wording";

/** @typedef {{ node: number, course: number, error: number | null }} Panel */
/** @typedef {{ position: number, error: number | null }} Ranked */

const RAN_AWAY = 1e100;
const { courses, errors } = report;
const experiment = typed("experiment", HTMLSelectElement);
const beside = typed("beside", HTMLSelectElement);

/** @type {(a: { error: number | null }, b: { error: number | null }) => number} */
const worstFirst = (a, b) => (b.error ?? -1) - (a.error ?? -1);
/** @param {number | null} error */
function errorText(error) {
  if (error !== null && error < 10) return error.toFixed(2);
  return (error ?? 0) > RAN_AWAY ? "ran away" : formatted(error, 2);
}

const plotted = new Set(report.plotted);
/** @type {Panel[]} */
const panels = nodesInOrder
  .filter((node) => plotted.has(node))
  .flatMap((node) => courses.map((_, course) => ({ node, course, error: errors?.each[course][node] ?? null })))
  .sort(worstFirst);

/** @param {Course} course */
function referenceFor(course) {
  const controls = courses.filter((one) => !one.perturbed.length && !one.treated.includes(true));
  const control = controls.includes(course) ? undefined : controls.find((one) => one.context === course.context);
  const reference = beside.value === "control" ? control : courses[Number(beside.value)];
  return reference === course ? undefined : reference;
}

/** @param {Panel} panel */
function figureOf({ node, course: position, error }) {
  const course = courses[position];
  const reference = referenceFor(course);
  const note = course.perturbed.includes(node) ? "knocked down" : error === null ? "" : `error ${errorText(error)}`;
  const caption = html(
    "figcaption",
    {},
    html("b", {}, report.nodes[node]),
    " ",
    html("span", { class: "hint" }, note.replace("error ran", "the model ran")),
    html("span", { class: "main experiment" }, course.name),
    reference ? html("span", { class: "reference experiment" }, reference.name) : "",
  );
  return html("figure", {}, caption, chartOf(node, course, reference));
}

/** @type {Pager<Panel>} */
const pager = new Pager(12, 12, (page) => byId("plots").replaceChildren(...page.map(figureOf)));
byId("plot-pages").append(pager.element);

for (const select of [experiment, beside]) {
  for (const [value, course] of courses.entries()) select.append(html("option", { value }, course.name));
}
experiment.onchange = () => choose({ experiment: experiment.value });
beside.onchange = () => choose({ beside: beside.value });

follow(["query", "experiment", "beside"], (view) => {
  experiment.value = view.choices.experiment;
  beside.value = view.choices.beside;
  const only = experiment.value === "all" ? null : Number(experiment.value);
  const shown = panels.filter(({ node, course }) => (view.found?.has(node) ?? true) && (only ?? course) === course);
  const where = only === null ? "all experiments" : courses[only].name;
  let text = `${counted(shown.length, "plot")}${searchPhrase(view)} in ${where}${errors ? ", the worst first" : ""}.`;
  if (plotted.size < report.nodes.length) {
    text += ` This page has room for ${grouped(plotted.size)} nodes; netcourse plot --courses draws any.`;
  }
  byId("plotted").textContent = text;
  pager.start(shown);
});

/**
 * @param {string} id
 * @param {string} heading
 * @param {string[]} names
 * @param {(number | null)[]} values
 * @param {(position: number) => Node} cell
 */
function rank(id, heading, names, values, cell) {
  /** @param {Ranked} row */
  const bar = ({ error }) => {
    const meter = html("meter", { max: 2, low: 0.5, high: 1, optimum: 0, value: error ?? 0, "aria-hidden": "true" });
    return html("span", {}, errorText(error), meter);
  };
  /** @type {Column<Ranked>[]} */
  const columns = [
    { heading, value: (row) => names[row.position], cell: (row) => cell(row.position) },
    { heading: "Error", value: (row) => row.error, cell: bar, numeric: true },
  ];
  const rows = values.map((error, position) => ({ position, error })).sort(worstFirst);
  new Table(byId(id), columns, { size: 6, printed: 12 }).show(rows, "");
}

/** @param {number} position */
function experimentButton(position) {
  return button(courses[position].name, () => choose({ experiment: String(position) }), { class: "name" });
}

if (errors) {
  const names = courses.map((course) => course.name);
  rank("node-errors", "Node", report.nodes, errors.nodes, (node) => nodeButton(node, "plotted"));
  rank("experiment-errors", "Experiment", names, errors.courses, experimentButton);
}
