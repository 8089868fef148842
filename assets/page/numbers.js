// Numbers as text, as places along an axis, and as colours.

import { colours } from "./data.js";

export function text(value, digits = 3) {
  if (value == null) return "–";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return String(value);
  const size = Math.abs(value);
  if (size && size < 1e-4) return value.toExponential(1);
  const isWhole = Number.isInteger(value) || size >= 1000;
  return value.toLocaleString("en", isWhole ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits });
}

export const hundredths = (value) => Number(value.toFixed(2)).toFixed(2); // Never "-0.00".

/** The least and the most, which always differ. */
export function extent(values) {
  const known = values.filter(Number.isFinite);
  if (!known.length) return [0, 1];
  const [low, high] = [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))];
  const room = high > low ? 0 : Math.abs(low) / 10 || 1;
  return [low - room, high + room];
}

/** A linear map from the values to between `from` and `to`, with round `ticks` as [value, label]. */
export function axis(values, from, to, most = 5) {
  const [low, high] = extent(values);
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = power * [1, 2, 5, 10].find((times) => (high - low) / (times * power) <= most);
  const style = { notation: step >= 1000 ? "compact" : "standard", maximumSignificantDigits: 8 };
  const ticks = [];
  for (let n = Math.ceil(low / step); n <= high / step + 1e-9; n++) {
    ticks.push([n * step, (n * step || 0).toLocaleString("en", style)]);
  }
  return Object.assign((value) => from + ((value - low) / (high - low)) * (to - from), { ticks });
}

export function colourOf(value, [low, high]) {
  const share = Math.min(Math.max((value - low) / (high - low), 0), 1);
  return colours.scale[Math.round(share * (colours.scale.length - 1))];
}

/** The index of the lowest cost. Of equals, the first. */
export const cheapest = (costs) => costs.reduce((best, cost, n) => (cost < costs[best] ? n : best), 0);
