// Plays one motion, or several side by side, with their foot-falls.

import { button, fill, html, note, onThemeChange } from "./dom.js";
import { footfalls } from "./footfalls.js";
import { orbit } from "./orbit.js";
import { canRender } from "./renderer.js";
import { REST_SECONDS, Stage, step } from "./stage.js";
import { saveVideo } from "./video.js";

export class Player {
  diagrams = [];
  time = 0;

  constructor() {
    const hint = "A 3-D view. Drag or use the arrow keys to orbit, plus and minus to zoom, and space to pause.";
    this.canvas = html("canvas", { class: "stage", tabindex: 0, role: "application", "aria-label": hint, title: hint });
    this.stage = new Stage(this.canvas);
    this.orbit = orbit(this.canvas, () => this.wake());
    this.canvas.addEventListener("keydown", (event) => {
      if (event.key !== " ") return;
      event.preventDefault();
      this.play(!this.isPlaying);
    });
    this.toggle = button("", () => this.play(!this.isPlaying), { class: "play" });
    this.slider = html("input", { type: "range", step: 1 / 30, "aria-label": "Time", oninput: () => this.scrub() });
    this.clock = html("span", { class: "soft" });
    this.rate = html(
      "select",
      { "aria-label": "Speed" },
      [1, 0.5, 0.25].map((value) => html("option", { value }, `${value}×`)),
    );
    this.saver = button("Save video", () => this.save());
    this.feet = html("div", { class: "footfalls" });
    const zooms = [
      ["+", "in", 0.8],
      ["−", "out", 1.25],
    ].map(([sign, way, factor]) => button(sign, () => this.orbit.zoom(factor), { "aria-label": `Zoom ${way}` }));
    const controls = html(
      "div",
      { class: "row" },
      this.toggle,
      this.slider,
      this.clock,
      this.rate,
      html("span", { class: "zooms" }, zooms),
      this.saver,
    );
    const excuse = !canRender && note("This browser has WebGL turned off, so it cannot draw the robot.");
    this.element = html("div", { class: "player" }, this.canvas, excuse, controls, this.feet);

    new ResizeObserver(() => requestAnimationFrame(() => this.layOut())).observe(this.element);
    new IntersectionObserver((entries) => {
      this.isSeen = entries.at(-1).isIntersecting;
      this.wake();
    }).observe(this.element);
    onThemeChange(() => this.wake());
    this.play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  show(numbers) {
    this.slider.max = this.seconds = this.stage.show(numbers).seconds;
    this.saver.disabled = this.toggle.disabled = this.slider.disabled = !this.seconds;
    this.time = 0;
    this.layOut();
    return this;
  }

  play(isPlaying) {
    this.isPlaying = isPlaying;
    this.toggle.textContent = isPlaying ? "Pause" : "Play";
    this.wake();
  }

  scrub() {
    this.time = this.slider.valueAsNumber;
    this.play(false);
  }

  /** The player pauses, to leave the processor to the video. */
  async save() {
    if (this.isSaving) return;
    this.isSaving = true;
    this.play(false);
    const tell = (share) => (this.saver.textContent = `Saving ${Math.round(100 * share)}%`);
    await saveVideo(this.stage, this.orbit.view, Number(this.rate.value), tell);
    this.saver.textContent = "Save video";
    this.isSaving = false;
  }

  layOut() {
    const width = this.element.clientWidth;
    if (!this.stage.scenes.length || !width) return;
    const { puppets, across } = this.stage.fit(width);
    const walkers = puppets.filter((each) => each.motion.footfalls.length);
    this.diagrams = walkers.map((each) => footfalls(each, Math.min(width / across, 576), puppets.length > 1));
    fill(
      this.feet,
      this.diagrams.map((diagram) => diagram.element),
    ).style.setProperty("--across", across);
    this.draw();
    this.wake();
  }

  /** Frames are drawn only while something changes and can be seen. */
  wake() {
    this.request ||= requestAnimationFrame((now) => {
      const isRunning = this.isPlaying && this.seconds && this.isSeen;
      if (isRunning) this.time += step(this.lastFrame, now) * this.rate.value;
      if (this.time > this.seconds + REST_SECONDS) this.time = 0;
      [this.request, this.lastFrame] = [0, isRunning && now];
      if (this.stage.pane) this.draw();
      if (isRunning) this.wake();
    });
  }

  draw() {
    const time = Math.min(this.time, this.seconds);
    this.stage.draw(time, this.orbit.view);
    this.diagrams.forEach((diagram) => diagram.showTime(time));
    this.slider.value = time;
    this.clock.textContent = `${time.toFixed(2)} s`;
  }
}
