// The reader's choices. Every control and all content is drawn from them, so the two cannot disagree.

import { candidates, report, search } from "#data";
import { button, byId } from "#dom";

/** @type {Readonly<Choices>} */
export const DEFAULTS = {
  query: "",
  threshold: null,
  links: true,
  neighbours: false,
  everyPair: false,
  experiment: "all",
  beside: "control",
};

/** @type {Choices} */
let choices = history.state?.identity === report.identity ? history.state.choices : DEFAULTS;
/** @type {{ names: (keyof Choices)[], draw: (view: View) => void }[]} */
const parts = [];

/**
 * Have a part of the page drawn whenever one of these choices changes.
 * @param {(keyof Choices)[]} names
 * @param {(view: View) => void} draw
 */
export function follow(names, draw) {
  parts.push({ names, draw });
}

/** @returns {View} */
export function currentView() {
  const { query, threshold } = choices;
  const found = query.trim() ? new Set(search(query)) : null;
  return {
    choices,
    found,
    node: found?.size === 1 ? [...found][0] : null,
    passing: candidates.filter(({ called, score }) =>
      threshold === null ? called : (score ?? -Infinity) >= threshold,
    ),
    touches: (pair) => !found || found.has(pair.source) || found.has(pair.target),
  };
}

/**
 * Make a choice that is still in motion. Browsers limit how often a page may write to its history.
 * @param {Partial<Choices>} changes
 */
export function preview(changes) {
  const before = choices;
  choices = { ...choices, ...changes };
  const view = currentView();
  for (const { names, draw } of parts) {
    if (names.some((name) => choices[name] !== before[name])) draw(view);
  }
}

/**
 * Make a choice, and keep it for when the reader comes back.
 * @param {Partial<Choices>} changes
 */
export function choose(changes) {
  preview(changes);
  history.replaceState({ identity: report.identity, choices }, "");
}

export function drawAll() {
  const view = currentView();
  for (const { draw } of parts) draw(view);
}

/**
 * A node's name, as a button that searches for it. The button will be drawn anew, so the focus moves to `next`.
 * @param {number} node
 */
export function nodeButton(node, next = "neighbours") {
  const pick = () => {
    choose({ query: report.nodes[node] });
    byId(next).focus();
  };
  return button(report.nodes[node], pick, { class: "name" });
}
