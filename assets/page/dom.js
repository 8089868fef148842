// Builds elements. Strings become text nodes, so a name is never read as markup.

// A listener's result is ignored. An `onkeydown` property that gave false would cancel the key, even Tab.
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

/** Replaces an element's children. They may be nested in arrays, and those that are falsy are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (text, onclick, attributes = {}) => html("button", { onclick, ...attributes }, text);

export const note = (text) => text && html("p", { class: "soft" }, text);

export const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

export const onThemeChange = (then) => matchMedia("(prefers-color-scheme: dark)").addEventListener("change", then);
