// A map with a cell for each elite, to hover, to click and to walk with the arrow keys.

import { fill, html, onThemeChange, themed } from "./dom.js";
import { cheapest, colourOf } from "./numbers.js";
import { colourKey } from "./parts.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const PULL = 6; // Pixels from which a mark draws the pointer to itself, as cells can be smaller than it.

export class CellMap {
  marked = [];
  allows = () => true; // Other elites are not drawn, and cannot be reached.

  /** `describe` gives an elite's tooltip. Without `onChoose`, the map is only to look at. */
  constructor({ x, y, columns, rows, axes }, { label, range, describe, onChoose }) {
    Object.assign(this, { x, y, columns, rows, range, width: columns.at(-1) + 1, height: rows.at(-1) + 1 });
    this.canvas = html("canvas", { width: this.width, height: this.height });
    [this.marks, this.cursor, this.hover] = [html("div"), html("div"), html("div")];
    this.plot = html(
      "div",
      {
        class: "plot",
        role: onChoose ? "application" : "img",
        tabindex: onChoose && 0,
        "aria-label": `A map of ${label}.${onChoose ? " The arrow keys move from cell to cell." : ""}`,
        onpointermove: (event) => this.point(this.at(event), describe),
        onpointerleave: () => fill(this.hover),
        onclick: (event) => onChoose?.(this.at(event)),
        onkeydown: (event) => {
          if (!STEPS[event.key] || event.altKey || event.metaKey) return; // With those, an arrow goes back a page.
          event.preventDefault();
          onChoose(this.next(STEPS[event.key]));
        },
      },
      this.canvas,
      this.marks,
      this.cursor,
      this.hover,
    );
    this.element = html("figure", { class: "map" }, this.plot, axes.map(this.axis, this), colourKey(label, range));
    onThemeChange(() => this.paint(this.values));
  }

  axis({ label, ticks }, n) {
    const [name, side, length] = n ? ["y", "bottom", this.height] : ["x", "left", this.width];
    const tick = ([cell, text]) => html("span", { style: `${side}: ${(100 * (cell + 0.5)) / length}%` }, text);
    return [html("div", { class: `ticks ${name}` }, ticks.map(tick)), html("div", { class: `label ${name}` }, label)];
  }

  /** Elites come fittest first, so they are drawn in reverse, for those that share a cell. */
  paint(values) {
    const pen = this.canvas.getContext("2d");
    const cell = (x, y) => pen.fillRect(x, this.height - 1 - y, 1, 1);
    this.values = values;
    pen.fillStyle = themed("empty");
    for (const x of this.columns) for (const y of this.rows) cell(x, y);
    for (let n = values.length - 1; n >= 0; n--) {
      if (!this.allows(n)) continue;
      pen.fillStyle = colourOf(values[n], this.range);
      cell(this.x[n], this.y[n]);
    }
  }

  /** From the bottom left, as shares of the map. */
  place(n) {
    return [(this.x[n] + 0.5) / this.width, (this.y[n] + 0.5) / this.height];
  }

  pin(n, kind, text, more = "") {
    const [x, y] = this.place(n);
    return html("span", { class: kind, style: `left: ${100 * x}%; bottom: ${100 * y}%; ${more}` }, text);
  }

  /** Each is [elite, text]. */
  mark(kind, marks) {
    this.marked = marks.map(([n]) => n);
    fill(
      this.marks,
      marks.map(([n, text]) => this.pin(n, `mark ${kind}`, text)),
    );
  }

  choose(n) {
    this.chosen = n;
    fill(this.cursor, n != null && this.pin(n, "mark chosen"));
  }

  point(n, describe) {
    const [x, y] = this.place(n);
    const clear = `translate: ${-100 * x}% ${y > 0.5 ? "calc(100% + 16px)" : "-16px"}`;
    fill(this.hover, this.pin(n, "mark hovered"), this.pin(n, "tip", describe(n), clear));
  }

  at({ clientX, clientY }) {
    const box = this.plot.getBoundingClientRect();
    const gaps = this.x.map((_, n) => {
      const [x, y] = this.place(n);
      const gap = Math.hypot(box.left + x * box.width - clientX, box.bottom - y * box.height - clientY);
      return this.allows(n) ? gap : Infinity;
    });
    const mark = this.marked[cheapest(this.marked.map((n) => gaps[n]))];
    return gaps[mark] < PULL ? mark : cheapest(gaps);
  }

  /** The nearest elite that way, or the chosen one at the edge. */
  next([right, up]) {
    const costs = this.x.map((_, n) => {
      const [x, y] = [this.x[n] - this.x[this.chosen], this.y[n] - this.y[this.chosen]];
      const [along, aside] = [x * right + y * up, Math.abs(x * up + y * right)];
      return along > 0 && this.allows(n) ? along + 3 * aside : n === this.chosen ? Number.MAX_VALUE : Infinity;
    });
    return cheapest(costs);
  }
}
