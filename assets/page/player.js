// Plays one motion, or several side by side, with their foot-falls.

import { engine } from "./data.js";
import { button, fill, html, note, onThemeChange, themed } from "./dom.js";
import { footfalls } from "./footfalls.js";
import { orbit } from "./orbit.js";
import { canRender } from "./renderer.js";
import { Scene } from "./scene.js";
import { startVideo } from "./video.js";

const NARROWEST_PANE = 220;
const REST_SECONDS = 0.6; // On the last frame, before it starts again.

export class Player {
  scenes = [];
  diagrams = [];
  time = 0;

  constructor() {
    const hint = "A 3-D view. Drag or use the arrow keys to orbit, plus and minus to zoom, and space to pause.";
    this.canvas = html("canvas", { class: "stage", tabindex: 0, role: "application", "aria-label": hint, title: hint });
    this.orbit = orbit(this.canvas, () => this.wake());
    this.canvas.onkeydown = (event) => event.key === " " && (event.preventDefault(), this.play(!this.isPlaying));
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
    this.endVideo();
    this.scenes = numbers.map((_, n) => this.scenes[n] ?? new Scene());
    this.scenes.forEach((scene, n) => scene.show(numbers[n]));
    this.slider.max = this.seconds = Math.max(...this.scenes.map((scene) => scene.puppet.seconds));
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

  /** Plays once from the start, as the view stands. */
  save() {
    this.time = 0;
    this.draw();
    this.stopVideo = startVideo(this.canvas, this.scenes.map((scene) => scene.puppet.motion.title).join(" "));
    Object.assign(this.saver, { disabled: true, textContent: "Recording…" });
    this.play(true);
  }

  endVideo() {
    this.stopVideo?.();
    this.stopVideo = null;
    Object.assign(this.saver, { disabled: false, textContent: "Save video" });
  }

  layOut() {
    const [count, width] = [this.scenes.length, this.element.clientWidth];
    if (!count || !width) return;
    this.across = width / count < NARROWEST_PANE ? 1 : count;
    const [paneWidth, down] = [Math.floor(width / this.across), count / this.across];
    const paneHeight = Math.min(paneWidth * (down > 1 ? 0.56 : 0.7), 460);
    this.pixel = Math.min(devicePixelRatio, 2);
    this.pane = [paneWidth, paneHeight].map((side) => 2 * Math.round((side * this.pixel) / 2)); // Even, for H.264.
    Object.assign(this.canvas, { width: this.pane[0] * this.across, height: this.pane[1] * down });
    const walkers = this.scenes.map((scene) => scene.puppet).filter((each) => each.motion.footfalls.length);
    this.diagrams = walkers.map((puppet) => footfalls(puppet, Math.min(paneWidth, 576), count > 1));
    fill(
      this.feet,
      this.diagrams.map((diagram) => diagram.element),
    ).style.setProperty("--across", this.across);
    this.draw();
    this.wake();
  }

  /** Frames are drawn only while something changes and can be seen. */
  wake() {
    this.request ||= requestAnimationFrame((now) => {
      const isRunning = this.isPlaying && this.seconds && (this.isSeen || this.stopVideo);
      if (isRunning) this.time += (Math.min(now - (this.lastFrame || now), 250) / 1000) * this.rate.value;
      if (this.time > this.seconds + REST_SECONDS) {
        this.endVideo();
        this.time = 0;
      }
      [this.request, this.lastFrame] = [0, isRunning && now];
      if (this.pane) this.draw();
      if (isRunning) this.wake();
    });
  }

  draw() {
    const [pen, time, [width, height]] = [this.canvas.getContext("2d"), Math.min(this.time, this.seconds), this.pane];
    this.scenes.forEach((scene, n) => {
      const [x, y] = [(n % this.across) * width, Math.floor(n / this.across) * height];
      pen.clearRect(x, y, width, height);
      scene.draw(time, this.orbit.view, pen, x, y, width, height);
      pen.setTransform(this.pixel, 0, 0, this.pixel, x, y);
      caption(pen, scene.puppet, width / this.pixel, height / this.pixel);
      pen.fillStyle = themed("paper");
      if (n) pen.fillRect(0, 0, x ? 3 : width, x ? height : 3);
      pen.resetTransform();
    });
    this.diagrams.forEach((diagram) => diagram.showTime(time));
    this.slider.value = time;
    this.clock.textContent = `${time.toFixed(2)} s`;
  }
}

const hundredths = (value) => Number(value.toFixed(2)).toFixed(2); // Never "-0.00".

/** It is drawn into the picture, so that a video has it too. */
function caption(pen, { motion, seconds, travelled }, width, height) {
  const outcome = motion.blownUp
    ? "the simulation failed"
    : seconds
      ? `${hundredths(motion.speed)} m/s`
      : "not recorded";
  Object.assign(pen, { fillStyle: themed("ink"), font: "600 16px system-ui, sans-serif", textAlign: "left" });
  pen.fillText(`${motion.title}: ${outcome}`, 14, 26, width - 28);
  if (!seconds) return;
  pen.textAlign = "right";
  pen.fillText(`${hundredths(travelled)} m`, width - 14, height - 13);
  Object.assign(pen, { font: "12px system-ui, sans-serif", textAlign: "left" });
  pen.fillText(engine, 14, height - 13);
}
