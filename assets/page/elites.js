// A map of elites, beside the one that is chosen. Only that one ever plays.

import { motions, unpack } from "./data.js";
import { button, fill, html, note } from "./dom.js";
import { CellMap } from "./map.js";
import { cheapest, extent, text } from "./numbers.js";
import { command, facts, pair } from "./parts.js";
import { Player } from "./player.js";

export function elites(block, link) {
  const { noun, fitness, recorded = {}, confirmed = {}, spares = [] } = block;
  const key = noun.toLowerCase();
  const descriptors = unpack(block.descriptors);
  const sparing = spares.map((gaits) => new Set(gaits));
  const player = Object.keys(recorded).length ? new Player() : null;
  const details = html("div", { class: "details", "aria-live": "polite" });
  const field = html("input", {
    type: "number",
    min: 0,
    max: fitness.length - 1,
    required: "",
    onchange: () => field.reportValidity() && choose(field.valueAsNumber),
  });
  const legs = html(
    "select",
    { onchange: () => (filter(legs.value), choose(spares[spared]?.[0] ?? map.chosen)) },
    html("option", { value: "" }, "all gaits"),
    spares.map(({ length }, leg) =>
      html("option", { value: leg, disabled: length ? null : "" }, `the ${text(length)} sparing leg ${leg}`),
    ),
  );
  let spared, playable;

  const score = (n) => (n in confirmed ? [block.confirmedAs, confirmed[n] ?? "void"] : [block.searched, fitness[n]]);
  const describe = (n) =>
    [
      `${noun} ${n}${n in recorded ? ", recorded" : ""}`,
      score(n)
        .map((each) => text(each))
        .join(": "),
      descriptors[n]
        .slice(0, 6)
        .map((value) => value.toFixed(2))
        .join("  "),
    ].join("\n");
  const map = new CellMap(block.map, {
    label: block.measure,
    range: block.range ?? extent(fitness),
    describe,
    onChoose: choose,
  });

  /** Keeps only the gaits that spare this leg; or all, if none does. */
  function filter(leg) {
    spared = [...spares.keys()].find((each) => String(each) === leg && spares[each].length);
    legs.value = spared ?? "";
    map.allows = (n) => sparing[spared]?.has(n) ?? true;
    playable = Object.keys(recorded).map(Number).filter(map.allows);
    map.paint(fitness);
    map.mark(
      "recorded",
      playable.map((n) => [n]),
    );
  }

  function unrecorded(n) {
    const gap = (other) => Math.hypot(...descriptors[other].map((value, axis) => value - descriptors[n][axis]));
    const alike = playable[cheapest(playable.map(gap))];
    return html(
      "div",
      { class: "unrecorded" },
      html("p", {}, `Gait ${n} is not recorded in this page. The command below films it.`),
      button(`Go to gait ${alike}, the most alike that is recorded`, () => (choose(alike), player.canvas.focus())),
    );
  }

  /** The stored descriptor is the search's, and the recording may differ. */
  function footDown({ footfalls, seconds }) {
    const down = footfalls[spared].reduce((sum, [start, end]) => sum + Math.min(end, seconds) - start, 0);
    return [`Leg ${spared} is down`, `${Math.round((100 * down) / seconds)}% of the time`];
  }

  function show(n) {
    if (!map.allows(n)) filter("");
    const places = block.descriptorNames.map((name, axis) => `${name}: ${descriptors[n][axis].toFixed(2)}`);
    map.choose(n);
    field.value = n;
    if (player) player.element.hidden = !(n in recorded);
    if (n in recorded) player.show([recorded[n]]);
    const motion = n in recorded && { ...motions[recorded[n]], seconds: player.seconds };
    fill(
      details,
      player && !motion && unrecorded(n),
      facts([[noun, String(n)], score(n), motion.seconds && spared != null && footDown(motion)]),
      confirmed[n] === null && note("A void episode is one that blew up or, where that is not allowed, stumbled."),
      block.replay && command(`${block.replay} --gait ${n}`),
      html("a", { href: link.address({ [key]: n, spares: spared }) }, `Link to this ${key}`),
      player
        ? html("details", {}, html("summary", { class: "soft" }, "Descriptors"), note(places.join("; ")))
        : places.map(note),
    );
  }

  function choose(n) {
    show(n);
    link.remember({ [key]: n, spares: spared });
  }

  link.follow = (linked) => {
    if (!linked.has(key) && !linked.has("spares")) return;
    const n = fitness.findIndex((_, each) => String(each) === linked.get(key));
    filter(linked.get("spares"));
    choose(n < 0 ? (spares[spared]?.[0] ?? 0) : n);
    if (n < 0 && linked.has(key)) details.prepend(note(`The link names a ${key} that is not in this run.`));
    details.parentElement.scrollIntoView({ block: "nearest" });
  };

  const steps = player && [
    button("← Previous ring", () => choose(playable.findLast((n) => n < map.chosen) ?? playable.at(-1))),
    button("Next ring →", () => choose(playable.find((n) => n > map.chosen) ?? playable[0])),
  ];
  filter("");
  show(0);
  return [
    note(
      `Click a cell, or use the arrow keys. ${player ? `Rings mark the ${playable.length} whose motion is recorded.` : ""}`,
    ),
    spares.length > 0 &&
      html(
        "div",
        { class: "row" },
        html("label", {}, "Show ", legs),
        html("span", { class: "soft" }, "A gait spares a leg that is down for less than an eighth of the time."),
      ),
    pair(
      [map.element, html("div", { class: "row" }, html("label", {}, `${noun} `, field), steps)],
      [player?.element, details],
    ),
  ];
}
