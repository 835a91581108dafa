// Numbers and lists as text.

export const ALMOST_CERTAIN = 0.999;

export const naturally = new Intl.Collator("en", { numeric: true }).compare;

/** @param {number} number */
export const grouped = (number) => number.toLocaleString("en");

/**
 * @param {number} number
 * @param {string} noun
 */
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number | null} value */
export function formatted(value, digits = 3) {
  if (value === null) return "–";
  const rounded = Number(value.toPrecision(digits));
  const ordinary = rounded === 0 || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e7);
  return (ordinary ? String(rounded) : rounded.toExponential()).replaceAll("-", "−");
}

/**
 * Rounded down, so that none seems to reach a threshold. None is shown as certain.
 * @param {number | null} value
 */
export function probability(value) {
  if (value === null) return "–";
  return value > ALMOST_CERTAIN ? `>${ALMOST_CERTAIN}` : (Math.floor(1000 * value + 1e-9) / 1000).toFixed(3);
}

/**
 * The number with the fewest digits that is above `low` and at most `high`.
 * @param {number} low
 * @param {number} high
 */
export function shortestBetween(low, high) {
  for (let digits = 1; digits < 17; digits++) {
    const unit = 10 ** (Math.floor(Math.log10(Math.abs(high))) - digits + 1);
    const short = Number((Math.floor(high / unit) * unit).toPrecision(digits));
    if (low < short && short <= high) return short;
  }
  return high;
}

/**
 * Rows as tab-separated text. As in edges.tsv, an apostrophe keeps a spreadsheet from running a name as a formula.
 * @param {(string | number | null)[][]} rows
 */
export function tabSeparated(rows) {
  /** @param {string | number | null} value */
  const cell = (value) => {
    if (typeof value !== "string") return String(value ?? "");
    const text = /^'*[=+\-@\t\r]/.test(value) ? `'${value}` : value;
    return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return rows.map((row) => `${row.map(cell).join("\t")}\n`).join("");
}
