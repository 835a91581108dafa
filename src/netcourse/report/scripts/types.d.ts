// What payload.py writes into the page, and what the scripts make of it. Nodes and experiments go by position.

type Point = [number, number];
type Kind = "activates" | "inhibits" | "regulates" | "linked";
type Columns<Row> = { [Name in keyof Row]: Row[Name][] };

interface Pair {
  source: number;
  target: number;
}

interface Edge extends Pair {
  weight: number | null;
  lower: number | null;
  upper: number | null;
  score: number | null;
  /** 0 if there is no weight, or its interval spans zero. */
  sign: number;
  called: boolean;
  flag: string;
}

/** A pair with the score of each direction. */
interface ScoredPair extends Pair {
  forward: number | null;
  backward: number | null;
}

interface Link extends ScoredPair {
  linked: number;
}

interface Difference extends Pair {
  context: string;
  probability: number;
  score: number | null;
  weight: number | null;
  elsewhere: number | null;
}

interface Box {
  node: number;
  centre: Point;
  size: Point;
}

/** The two ends of a `way` are at the boxes, and the points between them are those of a cubic Bézier spline. */
interface Route extends Pair {
  link: boolean;
  way: Point[];
}

interface Stroke extends Pair {
  kind: Kind;
  called: boolean;
  way: Point[];
}

interface Drawing {
  boxes: Box[];
  strokes: Stroke[];
}

interface Course {
  name: string;
  context: string;
  perturbed: number[];
  treated: boolean[];
  times: number[];
  replicates: number;
  curveTimes: number[];
  /** Base 64 of single floats. For each plotted node: each replicate, and then the fit and its band's two ends. */
  packed: string;
}

interface Report {
  identity: string;
  nodes: string[];
  labels: string[][];
  probabilities: boolean;
  /** The nodes that were not allowed to act on any other. */
  ruledOut: number[];
  edges: Columns<Edge>;
  /** Every edge with a higher score is here; null if all are. */
  completeAbove: number | null;
  links: Columns<Link>;
  differences: Columns<Difference>;
  overruled: Columns<ScoredPair>;
  treatments: { label: string; nodes: number[] }[];
  scene: { boxes: Box[]; lines: Route[] };
  looks: Record<Kind, { meaning: string; colour: string; head: Point[] }>;
  fontSize: number;
  lineHeight: number;
  courses: Course[];
  plotted: number[];
  /** What to add to the packed values of each plotted node. */
  floors: number[];
  errors: { each: (number | null)[][]; nodes: (number | null)[]; courses: (number | null)[] } | null;
  timeUnit: string;
}

/** All that the reader has chosen. */
interface Choices {
  query: string;
  /** The lowest score shown, or null for the called edges. */
  threshold: number | null;
  links: boolean;
  neighbours: boolean;
  everyPair: boolean;
  /** The position of an experiment, or "all". */
  experiment: string;
  /** The position of an experiment, "control" or "nothing". */
  beside: string;
}

/** What follows from the choices. */
interface View {
  choices: Choices;
  /** The nodes that the search found, or null if there is no search. */
  found: Set<number> | null;
  /** The node that it found, if only one. */
  node: number | null;
  /** The edges between nodes that reach the threshold, whatever the search. */
  passing: Edge[];
  /** Whether a pair has a node that the search found. */
  touches: (pair: Pair) => boolean;
}

interface Column<Row> {
  heading: string;
  value: (row: Row) => string | number | null;
  cell?: (row: Row) => Node | string;
  /** Such a column stands to the right, and sorts from the largest down. */
  numeric?: boolean;
}
