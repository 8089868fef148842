// The family tree of the creatures on the page, by generation.

import { xAxis } from "./charts.js";
import { html, svg } from "./dom.js";
import { axis, colourOf, extent, text } from "./numbers.js";
import { colourKey } from "./parts.js";

const [WIDTH, ROW] = [1100, 15];

export function familyTree({ tree, creatures, champion }, choose) {
  const byNumber = new Map(tree.map((each) => [each.number, each]));
  const x = axis([0, ...tree.map((each) => each.generation)], 12, WIDTH - 20, 10);
  const y = ({ row }) => 12 + ROW * row;
  const bottom = Math.max(...tree.map(y)) + 14;
  const range = extent(tree.map((each) => each.fitness));
  const royal = new Set();
  for (let each = byNumber.get(champion); each; each = byNumber.get(each.parent)) royal.add(each);

  function descent(child) {
    const parent = byNumber.get(child.parent);
    const pen = royal.has(child)
      ? { stroke: "var(--mark)", "stroke-width": 3 }
      : { stroke: "var(--soft)", opacity: 0.6 };
    return (
      parent &&
      svg("path", {
        d: `M${x(parent.generation)} ${y(parent)}V${y(child)}H${x(child.generation)}`,
        fill: "none",
        ...pen,
      })
    );
  }

  function dot(each) {
    const title = `No. ${each.number}, generation ${each.generation}, searched fitness ${text(each.fitness)}`;
    const playable = each.number in creatures && {
      r: 6,
      stroke: "var(--ink)",
      role: "button",
      tabindex: 0,
      "data-creature": each.number,
      onclick: () => choose(each.number),
      onkeydown: (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), choose(each.number)),
    };
    const place = { cx: x(each.generation), cy: y(each), r: 3, fill: colourOf(each.fitness ?? range[0], range) };
    return svg("circle", { ...place, ...playable }, svg("title", {}, title));
  }

  const plot = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${bottom + 40}`, role: "group", "aria-label": "The family tree" },
    xAxis(
      x,
      "Generation",
      42,
      bottom,
      x.ticks.filter(([value]) => Number.isInteger(value)),
    ),
    [false, true].map((onTop) => tree.filter((each) => royal.has(each) === onTop).map(descent)),
    [false, true].map((onTop) => tree.filter((each) => each.number in creatures === onTop).map(dot)),
  );
  return [html("div", { class: "tree sideways" }, plot), colourKey("Searched fitness", range)];
}
