// Lines with bands, dots, and a study's samples. Series differ by dash or shape as well as by colour.

import { colours } from "./data.js";
import { html, svg } from "./dom.js";
import { axis, text } from "./numbers.js";

const [WIDTH, LEFT, RIGHT, TOP, BELOW] = [360, 46, 346, 28, 40];
const DASHES = [null, "7 3", "2 3", "9 3 2 3", "12 5"];
const SHAPES = ["m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m0-4.5l4.5 8h-9z"];

const colour = (style) => colours.series[style % colours.series.length];
const line = (style, d) =>
  svg("path", {
    d,
    fill: "none",
    stroke: colour(style),
    "stroke-width": 2,
    "stroke-dasharray": DASHES[style % DASHES.length],
  });
const dot = (style, x, y, title) =>
  svg(
    "path",
    { d: `M${x} ${y}${SHAPES[style % SHAPES.length]}`, fill: colour(style), opacity: 0.85 },
    title && svg("title", {}, title),
  );

/** The ticks and label of an x axis at the bottom of a plot. */
export const xAxis = (x, label, middle, bottom, ticks = x.ticks) => [
  ticks.map(([value, name]) => [
    svg("line", { class: "rule", x1: x(value), x2: x(value), y1: bottom, y2: bottom + 5 }),
    svg("text", { x: x(value), y: bottom + 18, "text-anchor": "middle" }, name),
  ]),
  svg("text", { x: middle, y: bottom + 35, "text-anchor": "middle" }, label),
];

const yAxis = (y, label, bottom) => [
  y.ticks.map(([value, name]) => [
    svg("line", { class: "rule", x1: LEFT, x2: RIGHT, y1: y(value), y2: y(value), opacity: 0.6 }),
    svg("text", { x: LEFT - 5, y: y(value) + 4, "text-anchor": "end" }, name),
  ]),
  svg("text", { class: "quantity", y: 14 }, label),
  svg("line", { class: "rule", x1: LEFT, x2: RIGHT, y1: bottom, y2: bottom }),
];

/** `diagonal` draws y = x, `counted` keeps x to whole numbers, and `cursor` marks one x. */
export function chart({ x: xLabel, y: yLabel, series, diagonal, counted, cursor, height = 250 }) {
  const bottom = height - BELOW;
  const all = (...keys) => series.flatMap((each) => keys.flatMap((key) => each[key] ?? []));
  const x = axis(diagonal ? all("x", "y") : all("x"), LEFT + 8, RIGHT - 4);
  const y = axis(diagonal ? all("x", "y") : all("y", "low", "high"), bottom - 8, TOP, 6);

  function drawn(each, n) {
    const style = each.style ?? n;
    const known = [...each.y.keys()].filter((i) => each.y[i] != null);
    const points = (key) => known.map((i) => `${x(each.x[i])} ${y(each[key][i])}`);
    const title = (i) => `${each.name}: ${text(each.y[i])} at ${text(each.x[i])}`;
    if (each.dots || known.length < 2) return known.map((i) => dot(style, x(each.x[i]), y(each.y[i]), title(i)));
    const hasBand = each.low?.every(Number.isFinite);
    const band = hasBand && `M${[...points("low"), ...points("high").reverse()].join("L")}`;
    return [
      band && svg("path", { d: band, fill: colour(style), opacity: 0.22 }),
      line(style, `M${points("y").join("L")}`),
    ];
  }

  function key({ name, dots, style }, n) {
    return html(
      "span",
      {},
      svg("svg", { viewBox: "0 0 24 12" }, dots ? dot(n, 12, 6) : line(style ?? n, "M0 6H24")),
      name,
    );
  }

  const guide = (d) => svg("path", { d, stroke: "var(--soft)", "stroke-dasharray": "3 3" });
  const plot = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": `${yLabel} against ${xLabel}` },
    xAxis(
      x,
      xLabel,
      (LEFT + RIGHT) / 2,
      bottom,
      x.ticks.filter(([value]) => !counted || Number.isInteger(value)),
    ),
    yAxis(y, yLabel, bottom),
    diagonal && guide(`M${LEFT + 8} ${bottom - 8}L${RIGHT - 4} ${TOP}`),
    cursor && guide(`M${x(cursor)} ${TOP}V${bottom}`),
    series.map(drawn),
  );
  return html(
    "figure",
    { class: "chart" },
    plot,
    html("figcaption", { class: "legend soft" }, series.length > 1 && series.map(key)),
  );
}

/** A row for each variant, with its seeds, their median and its interval. */
export function samples({ x: label, samples: variants }) {
  const ROW = 42;
  const bottom = ROW * variants.length;
  const x = axis(
    variants.flatMap((each) => each.values),
    20,
    RIGHT - 6,
    4,
  );
  const row = ({ name, values, median, low, high }, n) =>
    svg(
      "g",
      { transform: `translate(0 ${ROW * n + 27})` },
      svg("title", {}, `${name}: ${text(median)}${low == null ? "" : `, from ${text(low)} to ${text(high)}`}`),
      svg("text", { y: -15 }, name),
      values.map((value, i) =>
        svg("circle", {
          cx: x(value),
          cy: 14 * ((i + 0.5) / values.length - 0.5),
          r: 2.5,
          fill: "var(--soft)",
          opacity: 0.6,
        }),
      ),
      svg("path", {
        d: `${low == null ? "" : `M${x(low)} 0H${x(high)}`}M${x(median)}-5l5 5l-5 5l-5-5z`,
        fill: colour(n),
        stroke: colour(n),
        "stroke-width": 2,
      }),
    );
  const plot = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${bottom + BELOW}`, role: "img", "aria-label": `${label}, by variant` },
    x.ticks.map(([value]) => svg("line", { class: "rule", x1: x(value), x2: x(value), y2: bottom, opacity: 0.6 })),
    xAxis(x, label, WIDTH / 2, bottom),
    variants.map(row),
  );
  return html("figure", { class: "chart" }, plot);
}
