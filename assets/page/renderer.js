// The page's one WebGL context. Views are copied from it into plain canvases, as a browser allows few contexts.

import * as three from "../three/three.min.js";

const canvas = document.createElement("canvas");
const context = canvas.getContext("webgl2", { antialias: true });
const renderer = context && new three.WebGLRenderer({ canvas, context });
if (renderer) renderer.shadowMap.enabled = true;

export const canRender = Boolean(renderer);

export function render(scene, camera, pen, x, y, width, height) {
  if (!renderer) return;
  if (width > canvas.width || height > canvas.height) {
    renderer.setSize(Math.max(width, canvas.width), Math.max(height, canvas.height), false);
  }
  camera.aspect = width / height;
  camera.updateProjectionMatrix();
  renderer.setViewport(0, 0, width, height);
  renderer.render(scene, camera);
  pen.drawImage(canvas, 0, canvas.height - height, width, height, x, y, width, height);
}

export const release = (object) => object.traverse((part) => part.geometry?.dispose());
