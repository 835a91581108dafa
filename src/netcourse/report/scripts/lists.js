// The tables of edges, linked pairs, differences between contexts, and the prior's overruled edges.

import { differences, edges, kindOf, links, overruled, report, scoreName, scoreText } from "#data";
import { byId, html, save, typed } from "#dom";
import { searchPhrase, shownSentence } from "#filters";
import { choose, follow, nodeButton } from "#state";
import { Table } from "#table";
import { formatted, probability, tabSeparated } from "#wording";

/** @type {Record<string, string>} */
const FLAGS = { unidentified: "the data cannot tell", bound: "at the fit's limit", forbidden: "ruled out by you" };

/**
 * @param {string} heading
 * @param {keyof Pair} end
 * @returns {Column<Pair>}
 */
function nodeColumn(heading, end) {
  return { heading, value: (pair) => report.nodes[pair[end]], cell: (pair) => nodeButton(pair[end]) };
}

/**
 * @template Row
 * @param {string} heading
 * @param {(row: Row) => number | null} value
 * @param {(value: number | null) => string} text
 * @returns {Column<Row>}
 */
function numberColumn(heading, value, text = formatted) {
  return { heading, value, cell: (row) => text(value(row)), numeric: true };
}

/** @param {Edge} edge */
function effectOf(edge) {
  return edge.source === edge.target && edge.sign < 0 ? "decays" : report.looks[kindOf(edge)].meaning;
}

/** @param {Edge} edge */
function intervalOf({ lower, upper }) {
  return lower === null && upper === null ? "–" : `${formatted(lower)} to ${formatted(upper)}`;
}

const ends = [nodeColumn("Source", "source"), nodeColumn("Target", "target")];
const scoreHeading = scoreName[0].toUpperCase() + scoreName.slice(1);

/** @type {Column<Edge>[]} */
const edgeColumns = [
  ...ends,
  { heading: "Effect", value: effectOf, cell: (edge) => html("span", { class: kindOf(edge) }, effectOf(edge)) },
  numberColumn("Weight", (edge) => (edge.sign ? edge.weight : null)),
  { heading: "95 % interval", value: (edge) => edge.lower, cell: intervalOf, numeric: true },
  numberColumn(scoreHeading, (edge) => edge.score, scoreText),
  { heading: "Called", value: ({ called, flag }) => (called ? "yes" : flag ? `no: ${FLAGS[flag] ?? flag}` : "no") },
];
const edgeTable = new Table(byId("edge-table"), edgeColumns);
const everyPair = typed("every-pair", HTMLInputElement);

everyPair.onchange = () => choose({ everyPair: everyPair.checked });
follow(["query", "threshold", "everyPair"], (view) => {
  everyPair.checked = view.choices.everyPair;
  const whole = `${report.completeAbove === null ? "All" : "The best"} pairs${searchPhrase(view)}, called or not.`;
  byId("listed").textContent = everyPair.checked ? whole : shownSentence(view);
  edgeTable.show((everyPair.checked ? edges : view.passing).filter(view.touches), "");
});

byId("save-list").onclick = () => {
  const headings = ["source", "target", "effect", "weight", "lower", "upper", "score", "called", "flag"];
  const rows = edgeTable.rows.map((edge) => [
    ...[report.nodes[edge.source], report.nodes[edge.target], kindOf(edge)],
    ...[edge.weight, edge.lower, edge.upper, edge.score, edge.called ? "True" : "False", edge.flag],
  ]);
  save(new Blob([tabSeparated([headings, ...rows])], { type: "text/tab-separated-values" }), "shown-edges.tsv");
};

/**
 * A table that follows the search, if there is anything to put in it.
 * @template {Pair} Row
 * @param {string} id
 * @param {Row[]} rows
 * @param {string} noun
 * @param {Column<Row>[]} columns
 */
function listPairs(id, rows, noun, columns) {
  if (rows.length === 0) return;
  const caption = html("p", { class: "caption" });
  byId(id).append(caption);
  const table = new Table(byId(id), columns, { size: 10, printed: 50 });
  follow(["query"], (view) => {
    caption.textContent = view.found ? `Only the ${noun}${searchPhrase(view)}.` : "";
    table.show(rows.filter(view.touches), "There are none.");
  });
}

listPairs("link-table", links, "linked pairs", [
  nodeColumn("First node", "source"),
  nodeColumn("Second node", "target"),
  numberColumn("Connected at all", (link) => link.linked, probability),
  numberColumn("First acts on second", (link) => link.forward, scoreText),
  numberColumn("Second acts on first", (link) => link.backward, scoreText),
]);

/** @param {number | null} weight */
const weightText = (weight) => (weight === null ? report.looks.regulates.meaning : formatted(weight));

listPairs("difference-table", differences, "differences", [
  ...ends,
  { heading: "Context", value: (row) => row.context },
  numberColumn("Differs there", (row) => row.probability, probability),
  numberColumn("Exists there", (row) => row.score, probability),
  numberColumn("Weight there", (row) => row.weight, weightText),
  numberColumn("Weight elsewhere", (row) => row.elsewhere, weightText),
]);

listPairs("overruled-table", overruled, "overruled edges", [
  ...ends,
  numberColumn(`${scoreHeading} after the data`, (pair) => pair.forward, scoreText),
  numberColumn("Of the reverse edge", (pair) => pair.backward, scoreText),
]);
