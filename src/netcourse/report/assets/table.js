// The edge table.

const ROWS_A_PAGE = 15;
const table = { key: "rank", direction: 1, drawn: [] };
const collator = new Intl.Collator("en", { numeric: true });

function inTableOrder(one, other) {
  const [a, b] = [one[table.key], other[table.key]];
  if (a === null || b === null) return (a === null) - (b === null);
  return table.direction * (typeof a === "string" ? collator.compare(a, b) : a - b);
}

function tableRow(edge) {
  const unbounded = edge.lower === null && edge.upper === null;
  const interval = unbounded ? "–" : `${formatted(edge.lower)} to ${formatted(edge.upper)}`;
  return html(
    "tr",
    {},
    html("td", {}, edge.sourceName),
    html("td", {}, edge.targetName),
    html("td", { class: edge.sign }, edge.effect),
    ...[formatted(edge.weight), interval, formatted(edge.score)].map((text) => html("td", { class: "number" }, text)),
    html("td", {}, edge.status),
  );
}

function drawTable() {
  const matches = searchFor(byId("edge-search"));
  const rows = (byId("every-pair").checked ? edges : table.drawn)
    .filter((edge) => matches(edge.sourceName) || matches(edge.targetName))
    .sort(inTableOrder);
  const body = document.querySelector("#edges tbody");
  paged(byId("edge-pages"), rows, ROWS_A_PAGE, (page) => body.replaceChildren(...page.map(tableRow)));
}

const headings = document.querySelectorAll("#edges th");
for (const heading of headings) {
  heading.onclick = () => {
    table.direction = table.key === heading.dataset.key ? -table.direction : 1;
    table.key = heading.dataset.key;
    const rising = table.direction > 0 !== (table.key === "rank"); // the first rank has the highest score
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
    drawTable();
  };
}
byId("edge-search").oninput = byId("every-pair").onchange = drawTable;
if (edges.length < report.pairs) {
  byId("cut").append(`This page holds the best ${counted(edges.length)} of ${counted(report.pairs)} pairs.`);
}
