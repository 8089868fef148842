// Turns and zooms a view by pointer, wheel and keys.

/** Radians, and the robot's sizes. It looks from ahead and to the right, as the GIFs do. */
export const USUAL_VIEW = { azimuth: -1.2, elevation: 0.48, distance: 2.15 };

const KEYS = {
  ArrowLeft: [0.15, 0, 1],
  ArrowRight: [-0.15, 0, 1],
  ArrowUp: [0, 0.1, 1],
  ArrowDown: [0, -0.1, 1],
  "+": [0, 0, 0.85],
  "=": [0, 0, 0.85],
  "-": [0, 0, 1 / 0.85],
};
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export function orbit(canvas, onChange) {
  const view = { ...USUAL_VIEW };
  let last;

  function move(round, up, farther) {
    view.azimuth += round;
    view.elevation = clamp(view.elevation + up, 0.03, 1.55);
    view.distance = clamp(view.distance * farther, 0.6, 6);
    onChange();
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    last = event;
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!canvas.hasPointerCapture(event.pointerId) || !event.isPrimary) return;
    move((last.clientX - event.clientX) / 120, (event.clientY - last.clientY) / 120, 1);
    last = event;
  });
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (document.activeElement !== canvas) return; // Until it is clicked, the wheel scrolls the page.
      event.preventDefault();
      move(0, 0, Math.exp(event.deltaY / 600));
    },
    { passive: false },
  );
  canvas.addEventListener("keydown", (event) => {
    if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move(...KEYS[event.key]);
  });
  return { view, zoom: (farther) => move(0, 0, farther) };
}
