// A table that sorts and turns its pages.

import { button, html } from "#dom";
import { Pager } from "#pager";
import { naturally } from "#wording";

/** @template Row */
export class Table {
  /** @type {Row[]} In the order shown. */
  rows = [];
  /** @type {Row[]} */
  #given = [];
  /** @type {Column<Row> | null} */
  #sorted = null;
  #direction = 1;
  #body = html("tbody", {});
  #empty = html("p", { class: "empty" });

  /**
   * @param {HTMLElement} place
   * @param {Column<Row>[]} columns
   * @param {{ size?: number, printed?: number }} rows How many a page has on a screen, and how many are printed.
   */
  constructor(place, columns, { size = 15, printed = Infinity } = {}) {
    this.columns = columns;
    this.headings = columns.map((column) => {
      const sorter = button(column.heading, () => this.#sortBy(column));
      return html("th", { scope: "col", class: column.numeric ? "number" : "" }, sorter);
    });
    this.table = html("table", {}, html("thead", {}, html("tr", {}, ...this.headings)), this.#body);
    /** @type {Pager<Row>} */
    this.pager = new Pager(size, printed, (rows) => this.#draw(rows));
    place.append(this.table, this.#empty, this.pager.element);
  }

  /**
   * @param {Row[]} rows In their usual order.
   * @param {string} otherwise What to say if there are none.
   */
  show(rows, otherwise) {
    this.#given = rows;
    this.#empty.textContent = otherwise;
    this.#empty.hidden = rows.length > 0;
    this.table.hidden = rows.length === 0;
    this.#arrange();
  }

  /** @param {Column<Row>} column */
  #sortBy(column) {
    this.#direction = column === this.#sorted ? -this.#direction : column.numeric ? -1 : 1;
    this.#sorted = column;
    for (const [position, heading] of this.headings.entries()) {
      heading.ariaSort = this.columns[position] !== column ? null : this.#direction > 0 ? "ascending" : "descending";
    }
    this.#arrange();
  }

  #arrange() {
    const value = this.#sorted?.value;
    this.rows = value ? this.#given.toSorted((a, b) => this.#compare(value(a), value(b))) : this.#given;
    this.pager.start(this.rows);
  }

  /**
   * What is missing comes last in either direction.
   * @param {string | number | null} a
   * @param {string | number | null} b
   */
  #compare(a, b) {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return this.#direction * (typeof a === "number" && typeof b === "number" ? a - b : naturally(`${a}`, `${b}`));
  }

  /** @param {Row[]} rows */
  #draw(rows) {
    this.#body.replaceChildren();
    for (const row of rows) {
      const cells = this.columns.map(({ heading, numeric, value, cell }) =>
        html("td", { class: numeric ? "number" : "", "data-heading": heading }, cell?.(row) ?? `${value(row) ?? "–"}`),
      );
      this.#body.append(html("tr", {}, ...cells));
    }
  }
}
