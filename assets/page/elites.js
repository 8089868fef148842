// A map of elites, beside the one that is chosen.

import { unpack } from "./data.js";
import { button, fill, html, note } from "./dom.js";
import { CellMap } from "./map.js";
import { cheapest, extent, text } from "./numbers.js";
import { command, facts, pair } from "./parts.js";
import { Player } from "./player.js";

export function elites(block) {
  const { noun, fitness, recorded } = block;
  const descriptors = unpack(block.descriptors);
  const playable = Object.keys(recorded).map(Number);
  const player = playable.length ? new Player() : null;
  const details = html("div", { class: "details", "aria-live": "polite" });
  const field = html("input", { type: "number", min: 0, max: fitness.length - 1, required: "" });
  field.onchange = () => field.reportValidity() && choose(field.valueAsNumber);

  const describe = (n) =>
    [
      `${noun} ${n}${n in recorded ? ", recorded" : ""}`,
      `${block.measure}: ${text(fitness[n])}`,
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

  function nearestPlayable(n) {
    const gap = (other) => Math.hypot(...descriptors[other].map((value, axis) => value - descriptors[n][axis]));
    return n in recorded ? n : playable[cheapest(playable.map(gap))];
  }

  function choose(n) {
    const played = nearestPlayable(n);
    const places = block.descriptorNames.map((name, axis) => `${name}: ${descriptors[n][axis].toFixed(2)}`);
    const confirmed = recorded[n]?.confirmed;
    map.choose(n);
    field.value = n;
    player?.show([recorded[played].motion]);
    fill(
      details,
      facts([
        [noun, String(n)],
        [block.searched, fitness[n]],
        confirmed !== undefined && [block.confirmed, confirmed ?? "void"],
      ]),
      confirmed === null && note("A void episode is one that blew up or, where that is not allowed, stumbled."),
      player &&
        played !== n &&
        note(`Gait ${n} is not recorded, so the most alike one plays: gait ${played}. To film it:`),
      block.replay && command(`${block.replay} --gait ${n}`),
      player
        ? html("details", {}, html("summary", { class: "soft" }, "Descriptors"), note(places.join("; ")))
        : places.map(note),
    );
  }

  const steps = player && [
    button("← Previous ring", () => choose(playable.findLast((n) => n < map.chosen) ?? playable.at(-1))),
    button("Next ring →", () => choose(playable.find((n) => n > map.chosen) ?? playable[0])),
  ];
  map.paint(fitness);
  map.mark(
    "recorded",
    playable.map((n) => [n]),
  );
  choose(0);
  return [
    note(
      `Click a cell, or use the arrow keys. ${player ? `Rings mark the ${playable.length} whose motion is recorded.` : ""}`,
    ),
    pair(
      [map.element, html("div", { class: "row" }, html("label", {}, `${noun} `, field), steps)],
      [player?.element, details],
    ),
  ];
}
