// The fit, as the other scripts use it.

import { byId } from "#dom";
import { formatted, naturally, probability } from "#wording";

/** @type {Report} */
export const report = JSON.parse(byId("payload").textContent);

/**
 * @template {Pair} Row
 * @param {Columns<Row>} columns
 * @returns {Row[]}
 */
function rowsOf(columns) {
  const rows = columns.source.map(() => /** @type {Row} */ ({}));
  for (const name in columns) {
    for (const [position, row] of rows.entries()) row[name] = columns[name][position];
  }
  return rows;
}

/** By falling score. */
export const edges = rowsOf(report.edges);
/** The edges that a threshold can let through. */
export const candidates = edges.filter((edge) => edge.source !== edge.target && !edge.flag);
export const links = rowsOf(report.links);
export const differences = rowsOf(report.differences);
export const overruled = rowsOf(report.overruled);

export const nodesInOrder = [...report.nodes.keys()].sort((a, b) => naturally(report.nodes[a], report.nodes[b]));

export const scoreName = report.probabilities ? "probability" : "score";
/** @type {(score: number | null) => string} */
export const scoreText = report.probabilities ? probability : formatted;

/**
 * @param {Edge} edge
 * @returns {Kind}
 */
export const kindOf = (edge) => (edge.sign > 0 ? "activates" : edge.sign < 0 ? "inhibits" : "regulates");

/**
 * One number for an ordered pair.
 * @param {number} source
 * @param {number} target
 */
export const keyOf = (source, target) => source * report.nodes.length + target;

/**
 * The nodes whose names hold the text, whatever its case.
 * @param {string} text
 */
export function nodesLike(text) {
  const wanted = text.trim().toLowerCase();
  return nodesInOrder.filter((node) => report.nodes[node].toLowerCase().includes(wanted));
}

/**
 * The node of this very name or, failing that, all that hold the text.
 * @param {string} text
 */
export function search(text) {
  const [like, wanted] = [nodesLike(text), text.trim().toLowerCase()];
  const exact = like.filter((node) => report.nodes[node] === text);
  const alike = like.filter((node) => report.nodes[node].toLowerCase() === wanted);
  return [exact, alike].find((found) => found.length) ?? like;
}
