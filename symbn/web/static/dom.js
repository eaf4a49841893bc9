// Building the page. Text is only ever appended as text; `typeset` alone takes markup.

export const $ = id => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

/** An element. An attribute that is a function listens to the event of its name. */
export const h = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** For the server's `…Html` values, in which the renderers have escaped every name. */
export function typeset(markup = "") {
  return Object.assign(h("div", { class: "typeset" }), { innerHTML: markup });
}

export const fill = (element, ...children) =>
  element.replaceChildren(...children.flat().filter(Boolean));

export const hint = text => h("p", { class: "hint" }, text);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function problem({ message, excerpt }) {
  return h("div", { class: "problem" }, h("p", {}, message), excerpt && h("pre", {}, excerpt));
}

const SIGNS = { good: "✓", near: "≈", bad: "✗", yes: "✓", no: "✗" };

/** A verdict, told by a sign and words as well as by its colour. */
export function banner(tone, title, ...detail) {
  const sign = h("span", { class: "sign", "aria-hidden": true }, SIGNS[tone]);
  return h("div", { class: `banner ${tone}` }, sign, h("div", {}, h("strong", {}, title), ...detail));
}

export const chip = (text, click, attributes = {}) =>
  h("button", { type: "button", class: "chip", click, ...attributes }, text);

export const chosen = group => group.querySelector(":checked").value;

export function choose(group, value) {
  for (const radio of group.elements) if (radio.value === value) radio.checked = true;
}

let fading;

/** A passing message. One with more to it, such as a button, stays until it is closed. */
export function notify(text, ...more) {
  const close = () => fill($("notice"));
  const closer = h("button", { class: "link", "aria-label": "Close", click: close }, "✕");
  fill($("notice"), h("div", { class: "toast" }, h("span", {}, text), ...more, closer));
  clearTimeout(fading);
  if (!more.length) fading = setTimeout(close, 3000 + 60 * text.length);
}

/** `text` may be a promise: some browsers allow copying only at the moment of the click. */
export async function copy(text, done) {
  const blob = Promise.resolve(text).then(found => new Blob([found], { type: "text/plain" }));
  try {
    await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
    notify(done);
  } catch (error) {
    notify(`Nothing was copied: ${error.message}`);
  }
}
