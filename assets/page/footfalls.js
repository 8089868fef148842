// A foot-fall diagram: a bar while a foot is on the ground, and a line at the player's time.

import { colours } from "./data.js";
import { svg } from "./dom.js";
import { axis } from "./numbers.js";

const [LEFT, TOP, ROW] = [42, 20, 14];

export function footfalls({ motion, body, seconds }, width, isOneOfSeveral) {
  const x = axis([0, seconds], LEFT, width - 8, 6);
  const bottom = TOP + ROW * motion.footfalls.length;
  const bar = ([start, end], leg) =>
    svg("rect", {
      x: x(start),
      y: TOP + ROW * leg + 2,
      width: x(Math.min(end, seconds)) - x(Math.min(start, seconds)),
      height: ROW - 4,
      fill: colours.limbs[leg % colours.limbs.length],
    });
  const row = (spells, leg) => [
    svg("text", { y: TOP + ROW * leg + 11 }, `Leg ${leg}`),
    body.lostLegs[leg] && svg("text", { x: x(seconds / 2), y: TOP + ROW * leg + 11, "text-anchor": "middle" }, "lost"),
    spells.map((spell) => bar(spell, leg)),
  ];
  const tick = ([time, label]) => [
    svg("line", { class: "rule", x1: x(time), x2: x(time), y1: TOP, y2: bottom + 3 }),
    svg("text", { x: x(time), y: bottom + 15, "text-anchor": "middle" }, `${label} s`),
  ];
  const title = isOneOfSeveral ? `${motion.title}: feet on the ground` : "Feet on the ground";
  const cursor = svg("line", { y1: TOP - 2, y2: bottom + 2, stroke: "var(--ink)", "stroke-width": 1.5 });
  const element = svg(
    "svg",
    { viewBox: `0 0 ${width} ${bottom + 20}`, role: "img", "aria-label": title },
    svg("text", { y: 12 }, title),
    x.ticks.map(tick),
    motion.footfalls.map(row),
    cursor,
  );
  return { element, showTime: (time) => cursor.setAttribute("transform", `translate(${x(Math.min(time, seconds))})`) };
}
