// What the other scripts share. Names reach the page as text nodes only, never as markup.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("payload").textContent);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(byId("diagram").namespaceURI, tag), attributes, children);

const counted = (number) => number.toLocaleString("en");

function formatted(value, digits = 3) {
  if (value === null) return "–";
  const rounded = Number(value.toPrecision(digits));
  const ordinary = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e6);
  return (ordinary ? String(rounded) : rounded.toExponential()).replace("-", "−");
}

/** A test of names against what is typed in a search box. */
function searchFor(box) {
  const query = box.value.trim().toLowerCase();
  return (name) => name.toLowerCase().includes(query);
}

/** Draw a list a page at a time, with buttons in `place` to turn the pages. */
function paged(place, items, size, draw, first = 0) {
  const last = Math.min(first + size, items.length);
  const turn = (label, name, to) => {
    const button = html("button", { type: "button", "aria-label": name }, label);
    button.disabled = to < 0 || to >= items.length;
    button.onclick = () => paged(place, items, size, draw, to);
    return button;
  };
  place.replaceChildren(items.length ? `${counted(first + 1)}–${counted(last)} of ${counted(items.length)}` : "none");
  if (items.length > size) place.append(turn("‹", "Previous page", first - size), turn("›", "Next page", last));
  draw(items.slice(first, last));
}

/** Every edge, by falling evidence. */
const edges = report.edges.source
  .map((_, row) => Object.fromEntries(Object.entries(report.edges).map(([name, column]) => [name, column[row]])))
  .sort((one, other) => one.rank - other.rank);
for (const edge of edges) {
  edge.sourceName = report.nodes[edge.source];
  edge.targetName = report.nodes[edge.target];
  edge.sign = edge.weight > 0 ? "up" : edge.weight < 0 ? "down" : "unsigned";
  edge.effect = { up: "activates", down: "inhibits", unsigned: "–" }[edge.sign];
  if (edge.source === edge.target && edge.sign === "down") edge.effect = "decays";
  edge.status = edge.called ? "yes" : edge.flag ? `no (${edge.flag})` : "no";
}
