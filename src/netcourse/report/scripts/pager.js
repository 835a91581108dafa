// A long list, a page at a time.

import { button, html } from "#dom";
import { grouped } from "#wording";

/** @template Item */
export class Pager {
  /** @type {Item[]} */
  #items = [];
  #first = 0;
  #range = html("span", { role: "status" });
  #previous = button("‹", () => this.#turn(-1), { "aria-label": "Previous page" });
  #next = button("›", () => this.#turn(1), { "aria-label": "Next page" });
  element = html("span", { class: "pager" }, this.#range, this.#previous, this.#next);

  /**
   * @param {number} size
   * @param {number} printed How many items paper takes, from the first or, if they are more, from this page on.
   * @param {(items: Item[]) => void} draw
   */
  constructor(size, printed, draw) {
    this.size = size;
    this.draw = draw;
    addEventListener("beforeprint", () => this.#show(this.#items.length > printed ? this.#first : 0, printed));
    addEventListener("afterprint", () => this.#show(this.#first, size));
  }

  /** @param {Item[]} items */
  start(items) {
    [this.#items, this.#first] = [items, 0];
    this.#show(0, this.size);
  }

  /** @param {number} pages */
  #turn(pages) {
    const first = this.#first + pages * this.size;
    if (first < 0 || first >= this.#items.length) return;
    this.#first = first;
    this.#show(first, this.size);
  }

  /**
   * @param {number} first
   * @param {number} size
   */
  #show(first, size) {
    const count = this.#items.length;
    const last = Math.min(first + size, count);
    this.element.hidden = count <= this.size;
    this.#range.textContent = `${grouped(first + 1)}–${grouped(last)} of ${grouped(count)}`;
    // A button that is disabled outright loses the focus.
    this.#previous.ariaDisabled = String(first === 0);
    this.#next.ariaDisabled = String(last === count);
    this.draw(this.#items.slice(first, last));
  }
}
