// Saves one pass of a stage as a video file.

import { html } from "./dom.js";
import { REST_SECONDS, Stage, step } from "./stage.js";

const TYPES = ["video/mp4;codecs=avc1", "video/webm"];
const nextFrame = () => new Promise(requestAnimationFrame);

/** It films a copy of the stage and of the view, so that nothing which the reader then does can reach the file. */
export async function saveVideo(shown, { ...view }, rate, onProgress) {
  const stage = new Stage(html("canvas")).show(shown.numbers).fit(shown.width);
  const mimeType = TYPES.find((type) => MediaRecorder.isTypeSupported(type));
  const recorder = new MediaRecorder(stage.canvas.captureStream(), { mimeType, videoBitsPerSecond: 6e6 });
  const file = new Promise((then) => (recorder.ondataavailable = ({ data }) => then(data)));
  const rest = () => (document.hidden ? recorder.pause() : recorder.resume()); // A hidden page draws no frames.
  let hasStarted = false; // The encoder starts only once it has been sent some frames.
  recorder.onstart = () => (hasStarted = true);
  recorder.start();
  document.addEventListener("visibilitychange", rest);
  for (let time = 0, earlier; time < stage.seconds + REST_SECONDS * rate && recorder.state !== "inactive"; ) {
    const now = await nextFrame();
    if (hasStarted) [time, earlier] = [time + rate * step(earlier, now), now];
    stage.draw(time, view);
    onProgress(Math.min(time / stage.seconds, 1));
  }
  document.removeEventListener("visibilitychange", rest);
  recorder.stop();
  stage.scenes.forEach((scene) => scene.release());

  const name = stage.puppets.map((puppet) => puppet.motion.title).join(" ");
  const download = `${name.toLowerCase().replace(/\W+/g, "-")}.${mimeType === TYPES[0] ? "mp4" : "webm"}`;
  html("a", { href: URL.createObjectURL(await file), download }).click();
}
