// The search and the threshold, and the sentence that says what they let through.

import { candidates, nodesLike, report, scoreName } from "#data";
import { byId, html, typed } from "#dom";
import { choose, DEFAULTS, follow, nodeButton, preview } from "#state";
import { ALMOST_CERTAIN, counted, grouped, shortestBetween } from "#wording";

const PAST_THE_CALLS = 80;
const MOST_SUGGESTIONS = 8;

const searchBox = typed("search", HTMLInputElement);
const thresholdBox = typed("threshold", HTMLInputElement);
const slider = typed("slider", HTMLInputElement);

const scores = candidates.flatMap((edge) => edge.score ?? []);
const called = candidates.filter((edge) => edge.called);
/** The scores at which the slider stops. Probabilities that all read as almost certain share one stop. */
const distinct = [...new Set(scores)].filter(
  (_, position, all) => !(report.probabilities && all[position + 1] > ALMOST_CERTAIN),
);
const lastStop = scores.slice(0, called.length + PAST_THE_CALLS).at(-1) ?? Infinity;
/** The slider's thresholds. Each lets in at least one edge more than the one before. */
const stops = distinct
  .filter((score, position) => score >= lastStop || position === 0)
  .map((score, position) => shortestBetween(distinct[position + 1] ?? -Infinity, score));

slider.max = String(stops.length - 1);
byId("thresholds").hidden = stops.length === 0;
searchBox.oninput = () => choose({ query: searchBox.value });
slider.oninput = () => preview({ threshold: stops[slider.valueAsNumber] });
slider.onchange = () => choose({ threshold: stops[slider.valueAsNumber] });
thresholdBox.oninput = () => choose({ threshold: typedThreshold() });
byId("reset").onclick = () => choose(DEFAULTS);

function typedThreshold() {
  return thresholdBox.value === "" ? null : thresholdBox.valueAsNumber;
}

/**
 * What the search found, to follow a noun.
 * @param {View} view
 */
export function searchPhrase({ choices, found, node }) {
  if (!found) return "";
  return node === null ? ` of nodes with “${choices.query.trim()}” in their names` : ` of ${report.nodes[node]}`;
}

/**
 * The edges that are shown, as a sentence.
 * @param {View} view
 */
export function shownSentence(view) {
  const { query, threshold } = view.choices;
  if (view.found?.size === 0) return `No node has “${query.trim()}” in its name.`;
  const shown = view.passing.filter(view.touches);
  const rule = threshold === null ? "" : ` with a ${scoreName} of at least ${threshold}`;
  let text = `${counted(shown.length, threshold === null ? "called edge" : "edge")}${searchPhrase(view)}${rule}`;
  if (view.found) text += `, out of ${grouped(view.passing.length)} in the network`;
  text += ".";
  if (report.probabilities && shown.length) {
    const errors = shown.reduce((sum, edge) => sum + 1 - (edge.score ?? 1), 0);
    text += ` Expected to be false: ${errors < 0.1 ? "under 0.1" : errors.toFixed(1)}.`;
  }
  if (threshold !== null && threshold <= (report.completeAbove ?? -Infinity)) {
    text += " This page holds only the best of such edges, and edges.tsv all.";
  }
  return text;
}

follow(["query", "threshold"], (view) => {
  const { query, threshold } = view.choices;
  if (searchBox.value !== query) searchBox.value = query;
  if (typedThreshold() !== threshold) thresholdBox.value = String(threshold ?? "");
  const lowest = view.passing.at(-1)?.score ?? Infinity;
  slider.value = String(Math.max(distinct.filter((score) => score >= lowest).length - 1, 0));
  slider.ariaValueText = counted(view.passing.length, "edge");
  byId("shown").textContent = shownSentence(view);
  byId("filters").classList.toggle("active", Boolean(view.found) || threshold !== null);
});

follow(["query"], ({ choices, found, node }) => {
  const others = found ? nodesLike(choices.query).filter((other) => other !== node) : [];
  const more = others.length > MOST_SUGGESTIONS ? [`and ${grouped(others.length - MOST_SUGGESTIONS)} more`] : [];
  const names = others.slice(0, MOST_SUGGESTIONS).map((other) => nodeButton(other, "search"));
  byId("suggestions").replaceChildren(html("span", {}, node === null ? "Found:" : "Similar names:"), ...names, ...more);
  byId("suggestions").hidden = others.length === 0;
});
