// Small pieces that every kind of run uses.

import { colours } from "./data.js";
import { button, html, note } from "./dom.js";
import { text } from "./numbers.js";

export const section = (title, words, ...children) =>
  html("section", {}, title && html("h2", {}, title), note(words), children);

export const pair = (...sides) =>
  html(
    "div",
    { class: "pair" },
    sides.map((side) => html("div", {}, side)),
  );

export function facts(pairs) {
  const fact = ([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, text(value)));
  return html("dl", { class: "facts" }, pairs.filter(Boolean).map(fact));
}

export function command(line) {
  const shown = html("pre", {}, line);
  const copy = () => {
    getSelection().selectAllChildren(shown);
    document.execCommand("copy"); // Unlike the clipboard API, it also works in a notebook's frame.
  };
  return html("div", { class: "command" }, shown, button("Copy", copy, { "aria-label": "Copy the command" }));
}

export function colourKey(label, [low, high]) {
  const bar = html("span", { class: "bar", style: `background: linear-gradient(to right, ${colours.scale})` });
  return html("div", { class: "key" }, html("b", {}, label), html("span", {}, text(low)), bar, text(high));
}

export function table({ title, columns, rows }) {
  const kinds = columns.map((_, n) => (rows.some((row) => typeof row[n] === "number") ? "number" : null));
  const line = (tag, cells) =>
    html(
      "tr",
      {},
      cells.map((cell, n) => html(tag, { class: kinds[n], "data-column": columns[n] }, text(cell, 4))),
    );
  return html(
    "div",
    { class: "scroll", tabindex: 0, role: "region", "aria-label": title },
    html(
      "table",
      { class: "records" },
      html("thead", {}, line("th", columns)),
      html(
        "tbody",
        {},
        rows.map((row) => line("td", row)),
      ),
    ),
  );
}

export const provenance = (block) => [
  command(block.command),
  note(
    `Made with ${Object.entries(block.versions)
      .map((each) => each.join(" "))
      .join(", ")}.`,
  ),
  html("details", {}, html("summary", {}, "All settings"), html("pre", {}, block.settings)),
];
