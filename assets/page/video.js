// Saves what a canvas shows as a video file.

import { html } from "./dom.js";

const TYPES = ["video/mp4;codecs=avc1", "video/webm"];

/** Records from now on. The file is saved when the function that it returns is called. */
export function startVideo(canvas, name) {
  const mimeType = TYPES.find((type) => MediaRecorder.isTypeSupported(type));
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType, videoBitsPerSecond: 6e6 });
  recorder.ondataavailable = ({ data }) => {
    const download = `${name.toLowerCase().replace(/\W+/g, "-")}.${mimeType === TYPES[0] ? "mp4" : "webm"}`;
    html("a", { href: URL.createObjectURL(data), download }).click();
  };
  recorder.start();
  return () => recorder.stop();
}
