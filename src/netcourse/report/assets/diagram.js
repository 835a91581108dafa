// The network diagram and its threshold.

const SPACING = 110; // between neighbouring nodes
const RADIUS = 25;
const MOST_DRAWN = 3000;

const diagram = byId("diagram");
const slider = byId("threshold");
const places = report.positions.map(([x, y]) => [SPACING * x, -SPACING * y]);
const links = edges.filter((edge) => edge.source !== edge.target && (edge.called || (edge.score !== null && !edge.flag)));
const calledLinks = links.filter((edge) => edge.called);
const view = { links: calledLinks, caption: "", chosen: null };
const edgeLayer = svg("g", {});

/** From 0 to 1: a probability as it is, and any other score by its rank. */
const areProbabilities = links.every((edge) => edge.score !== null && edge.score >= 0 && edge.score <= 1);
links.forEach((edge, rank) => {
  edge.confidence = areProbabilities ? edge.score : 1 / (1 + rank / Math.max(calledLinks.length, 1));
});

const towards = ([x, y], [toX, toY], distance) => {
  const length = Math.hypot(toX - x, toY - y);
  return [x + ((toX - x) * distance) / length, y + ((toY - y) * distance) / length];
};

/** Every edge bends to its own left, so that opposite edges stay apart. */
function edgeShape(edge) {
  const [from, to] = [places[edge.source], places[edge.target]];
  const bend = [(from[0] + to[0]) / 2 + 0.14 * (to[1] - from[1]), (from[1] + to[1]) / 2 - 0.14 * (to[0] - from[0])];
  const width = 0.8 + 2.2 * edge.confidence;
  const tip = towards(to, bend, RADIUS + 4);
  const neck = towards(tip, bend, edge.sign === "down" ? 3 : 7 + 2 * width);
  const [x, y] = towards([0, 0], [bend[1] - to[1], to[0] - bend[0]], edge.sign === "down" ? 5 + width : 2.5 + width);
  const beside = ([atX, atY], side) => [atX + side * x, atY + side * y];
  const front = edge.sign === "down" ? `${beside(tip, -1)}L${beside(tip, 1)}` : tip;
  const label = `${edge.sourceName} → ${edge.targetName}: weight ${formatted(edge.weight)}, score ${formatted(edge.score)}`;
  return svg(
    "g",
    { class: `edge ${edge.sign}${edge.called ? "" : " uncalled"}`, "stroke-width": width },
    svg("path", { d: `M${towards(from, bend, RADIUS + 1)}Q${bend} ${neck}`, "stroke-opacity": 0.3 + 0.6 * edge.confidence }),
    svg("path", { class: "head", d: `M${beside(neck, 1)}L${beside(neck, -1)}L${front}Z` }),
    svg("title", {}, label),
  );
}

function nodeShape(name, node) {
  const letters = [...name];
  const label = letters.length > 14 ? `${letters.slice(0, 13).join("")}…` : name;
  const shape = svg(
    "g",
    { class: "node", transform: `translate(${places[node]})` },
    svg("circle", { r: RADIUS }),
    svg("text", { "font-size": Math.max(10, Math.min(15, 64 / letters.length)) }, label),
    svg("title", {}, name),
  );
  shape.onclick = () => {
    view.chosen = view.chosen === node ? null : node;
    drawEdges();
  };
  return shape;
}
const nodeShapes = report.nodes.map(nodeShape);

function drawEdges() {
  const { chosen } = view;
  table.drawn = view.links.filter((edge) => chosen === null || edge.source === chosen || edge.target === chosen);
  edgeLayer.replaceChildren(...table.drawn.slice(0, MOST_DRAWN).reverse().map(edgeShape));
  nodeShapes.forEach((shape, node) => shape.classList.toggle("chosen", node === chosen));
  const count = table.drawn.length;
  byId("shown").value =
    `${counted(count)} ${count === 1 ? "edge" : "edges"} ${view.caption}` +
    (chosen === null ? "" : `, at ${report.nodes[chosen]}`) +
    (count > MOST_DRAWN ? `; the best ${counted(MOST_DRAWN)} are drawn` : "");
  byId("calls").disabled = view.links === calledLinks && chosen === null;
  drawTable();
}

function showCalls() {
  Object.assign(view, { links: calledLinks, caption: "called", chosen: null });
  slider.value = calledLinks.length;
  drawEdges();
}

function showThreshold() {
  const weakest = links[slider.valueAsNumber - 1];
  const passes = (edge, rank) => rank < slider.valueAsNumber || (weakest && edge.score === weakest.score);
  view.links = links.filter(passes);
  view.caption = weakest && weakest.score !== null ? `with a score of ${formatted(weakest.score)} or more` : "shown";
  drawEdges();
}

function enablePanAndZoom() {
  const box = diagram.viewBox.baseVal;
  diagram.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    const scale = diagram.getScreenCTM().a;
    box.x -= event.movementX / scale;
    box.y -= event.movementY / scale;
  };
  diagram.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(diagram.getScreenCTM().inverse());
    const factor = event.deltaY > 0 ? 1.2 : 1 / 1.2;
    [box.x, box.y] = [x + (box.x - x) * factor, y + (box.y - y) * factor];
    [box.width, box.height] = [box.width * factor, box.height * factor];
  };
}

const extreme = (pick) => [0, 1].map((axis) => pick(...places.map((place) => place[axis])));
const corner = extreme(Math.min).map((least) => least - 2 * RADIUS);
const extent = extreme(Math.max).map((most, axis) => most + 2 * RADIUS - corner[axis]);
diagram.setAttribute("viewBox", [...corner, ...extent].join(" "));
diagram.classList.toggle("small", places.length <= 4);
diagram.classList.toggle("large", places.length > 14);
diagram.append(edgeLayer, ...nodeShapes);
enablePanAndZoom();
slider.max = Math.min(links.length, Math.max(100, 5 * places.length, 2 * calledLinks.length));
slider.oninput = showThreshold;
byId("calls").onclick = showCalls;
byId("unsigned").hidden = links.every((edge) => edge.weight !== null);
showCalls();
