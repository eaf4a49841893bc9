// The editor is a plain text area, over a copy of its lines that carries numbers and marks.

import { $, fill, h } from "./dom.js";

const LONGEST_PAINTED = 100000;
const area = $("text");
/** Where the error is: its line from 1, and its characters from 0. */
let place = null;

function coloured(line) {
  const [, keyword, code, comment] = /^((?:ask|check)\b)?((?:"[^"]*"?|[^#])*)(.*)$/s.exec(line);
  return [keyword && h("b", {}, keyword), code, comment && h("i", {}, comment)];
}

function split(line) {
  const characters = [...line];
  const ends = [[0, place.start], [place.start, place.end], [place.end]];
  return ends.map(stretch => characters.slice(...stretch).join(""));
}

function painted(line, index) {
  if (index + 1 !== place?.line) return h("div", {}, coloured(line));
  const [before, fault, after] = split(line);
  return h("div", { class: "faulty" }, before, h("mark", {}, fault), after);
}

function paint() {
  const isLong = area.value.length > LONGEST_PAINTED;
  $("editor").classList.toggle("bare", isLong);
  fill($("lines"), isLong ? [] : area.value.split("\n").map(painted));
}

export function setText(text) {
  area.value = text;
  $("editor").scrollTop = 0;
  mark(null);
}

export function mark(found) {
  place = found;
  area.setAttribute("aria-invalid", Boolean(place));
  paint();
}

export function goToError() {
  area.focus();
  if (!place) return;
  const lines = area.value.split("\n");
  const [before, fault] = split(lines[place.line - 1] ?? "");
  const start = [...lines.slice(0, place.line - 1), before].join("\n").length;
  area.setSelectionRange(start, start + fault.length);
  $("lines").querySelector(".faulty")?.scrollIntoView({ block: "nearest" });
}

export function onEdit(listener) {
  area.addEventListener("input", () => {
    mark(null);
    listener(area.value);
  });
}
