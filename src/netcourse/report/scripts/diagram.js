// The diagram: what it holds under the reader's choices, picking a node in it, and saving it.

import { candidates, keyOf, kindOf, links, nodesInOrder, report } from "#data";
import { byId, html, save, svg, typed } from "#dom";
import { frameOf, keyFor, pictureOf, shapesOf } from "#drawing";
import { shownSentence } from "#filters";
import { neighbourhood } from "#neighbours";
import { choose, currentView, follow } from "#state";
import { centreOn, reframe } from "#viewport";
import { grouped } from "#wording";

const PIXELS_A_POINT = 300 / 72;
const LARGEST_SIDE = 8000; // pixels; browsers refuse a much larger canvas

const picture = typed("diagram", SVGSVGElement);
const showsLinks = typed("show-links", HTMLInputElement);
const onlyNeighbours = typed("only-neighbours", HTMLInputElement);

const { boxes, lines } = report.scene;
const overviewFrame = frameOf(boxes, lines);
const [edgeWays, linkWays] = [false, true].map(
  (link) => new Map(lines.filter((line) => line.link === link).map((l) => [keyOf(l.source, l.target), l.way])),
);
const calledEnds = candidates.filter((edge) => edge.called).flatMap((edge) => [edge.source, edge.target]);
const callsAt = Map.groupBy(calledEnds, (node) => node);
/** The node with the most called edges. A large diagram opens there, since its middle may hold only linked pairs. */
const hub = boxes
  .filter((box) => callsAt.has(box.node))
  .toSorted((a, b) => (callsAt.get(b.node)?.length ?? 0) - (callsAt.get(a.node)?.length ?? 0))
  .at(0);
const place = new Map(nodesInOrder.map((node, position) => [node, position]));

/**
 * The edges that pass the threshold, and the linked pairs that have none of them.
 * @param {View} view
 * @returns {Omit<Stroke, "way">[]}
 */
function wantedIn({ choices, passing }) {
  const joined = new Set(
    passing.map(({ source, target }) => keyOf(Math.min(source, target), Math.max(source, target))),
  );
  const unjoined = choices.links ? links.filter((link) => !joined.has(keyOf(link.source, link.target))) : [];
  return [
    ...passing.map((edge) => ({ source: edge.source, target: edge.target, kind: kindOf(edge), called: edge.called })),
    ...unjoined.map(({ source, target }) => ({ source, target, kind: /** @type {Kind} */ ("linked"), called: false })),
  ];
}

/** @param {Omit<Stroke, "way">} stroke */
const wayOf = (stroke) => (stroke.kind === "linked" ? linkWays : edgeWays).get(keyOf(stroke.source, stroke.target));

/**
 * The overview or, if that lacks the chosen node or one of its lines, the node's neighbourhood.
 * @param {View} view
 */
function drawingFor(view) {
  const [wanted, node] = [wantedIn(view), view.node];
  const own = wanted.filter(view.touches);
  const complete = boxes.some((box) => box.node === node) && own.every(wayOf);
  if (node !== null && (view.choices.neighbours || !complete)) {
    return { drawing: neighbourhood(node, own), own, overview: false, forced: !complete };
  }
  const strokes = wanted.flatMap((stroke) => {
    const way = wayOf(stroke);
    return way ? [{ ...stroke, way }] : [];
  });
  return { drawing: { boxes, strokes }, own, overview: true, forced: false };
}

/**
 * What should be in the diagram but has no room.
 * @param {View} view
 * @param {ReturnType<typeof drawingFor>} made
 */
function omissions(view, { drawing, own, overview }) {
  const drawn = drawing.strokes.filter(view.touches);
  const parts = [false, true].flatMap((link) => {
    const [some, all] = [drawn, own].map((strokes) => strokes.filter((s) => (s.kind === "linked") === link).length);
    return some < all ? [`${grouped(some)} of ${grouped(all)} ${link ? "linked pairs" : "edges"}`] : [];
  });
  if (overview && boxes.length < report.nodes.length) {
    parts.unshift(`${grouped(boxes.length)} of ${grouped(report.nodes.length)} nodes`);
  }
  const rest = overview ? "The tables have the rest, and a search draws any node." : "The tables have the rest.";
  return parts.length ? `The diagram has room for the best ${new Intl.ListFormat("en").format(parts)}. ${rest}` : "";
}

const nodeShapes = () => [...picture.querySelectorAll(".node")].filter((shape) => shape instanceof SVGGElement);

/** @param {EventTarget | null} target */
function nodeAt(target) {
  const number = target instanceof Element ? target.closest(".node")?.getAttribute("data-node") : null;
  return number ? Number(number) : null;
}

/**
 * The diagram is one stop for the Tab key, at this node.
 * @param {SVGGElement} shape
 */
function makeStop(shape) {
  for (const other of nodeShapes()) other.tabIndex = other === shape ? 0 : -1;
}

follow(["query", "threshold", "links", "neighbours"], (view) => {
  const [made, focused] = [drawingFor(view), nodeAt(document.activeElement)];
  const { drawing, overview, forced } = made;
  const inOrder = drawing.boxes.toSorted((a, b) => (place.get(a.node) ?? 0) - (place.get(b.node) ?? 0));
  picture.replaceChildren(shapesOf({ boxes: inOrder, strokes: drawing.strokes }, view));
  if (overview) reframe(overviewFrame, hub?.centre);
  else reframe(frameOf(drawing.boxes, drawing.strokes));
  const key = keyFor(drawing.strokes).map(({ meaning, sample }) =>
    html("li", {}, svg("svg", { width: 30, height: 18, "aria-hidden": "true" }, sample), meaning),
  );
  byId("key").replaceChildren(...key);
  byId("drawn").textContent = omissions(view, made);
  showsLinks.checked = view.choices.links;
  onlyNeighbours.checked = !overview;
  onlyNeighbours.disabled = view.node === null || forced;

  const shapes = nodeShapes();
  const stop = shapes.find((shape) => nodeAt(shape) === (focused ?? view.node)) ?? shapes[0];
  makeStop(stop);
  if (focused !== null) stop.focus({ preventScroll: true });
  const marked = inOrder.find((box) => view.found?.has(box.node));
  if (marked && (focused === null || !overview)) centreOn(marked.centre);
});

/** @param {number | null} node */
function pick(node) {
  if (node !== null) choose({ query: currentView().node === node ? "" : report.nodes[node] });
}

showsLinks.onchange = () => choose({ links: showsLinks.checked });
onlyNeighbours.onchange = () => choose({ neighbours: onlyNeighbours.checked });
picture.onclick = (event) => pick(nodeAt(event.target));
// On the viewport, since Chromium makes an SVG element that listens for focus a Tab stop of its own.
byId("viewport").onkeydown = (event) => {
  const shapes = nodeShapes();
  const at = shapes.indexOf(/** @type {SVGGElement} */ (event.target));
  /** @type {Record<string, number | undefined>} */
  const moves = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1, Home: 0, End: -1 };
  const next = moves[event.key];
  if (at < 0 || event.altKey || event.metaKey || event.ctrlKey) return;
  if (next !== undefined) {
    const shape = shapes[(next + shapes.length) % shapes.length];
    makeStop(shape);
    shape.focus();
  } else if (event.key === "Enter" || event.key === " ") pick(nodeAt(event.target));
  else if (event.key === "Escape") choose({ query: "" });
  else return;
  event.preventDefault();
};

function currentPicture() {
  const view = currentView();
  const made = drawingFor(view);
  const whole = pictureOf(made.drawing, view, `${shownSentence(view)} ${omissions(view, made)}`.trim());
  return new Blob([new XMLSerializer().serializeToString(whole)], { type: "image/svg+xml" });
}

byId("save-svg").onclick = () => save(currentPicture(), "shown-network.svg");
byId("save-png").onclick = async () => {
  const image = html("img", { src: URL.createObjectURL(currentPicture()) });
  await image.decode();
  const scale = Math.min(PIXELS_A_POINT, LARGEST_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  save(await canvas.convertToBlob(), "shown-network.png");
};
