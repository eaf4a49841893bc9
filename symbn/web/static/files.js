// The examples, and opening, saving and sharing. Files pass through the browser's own dialogs.

import { $, copy, h, notify } from "./dom.js";
import { Channel } from "./server.js";
import { link, state } from "./state.js";

const LONGEST_LINK = 16000;
const opening = new Channel();
/** Texts that can be had again, from the menu or from a file. */
const kept = new Set();

export const isKept = text => kept.has(text);

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

const ownName = name => name.replace(/(\.[^.]*)?(\.gz)?$/i, ".bn");

async function open(file, mostBytes, replace) {
  if (file.size > mostBytes) {
    return notify(`${file.name} is larger than ${mostBytes / 2 ** 20} MB. Use symbn ask.`);
  }
  const data = await base64(file).catch(() => null);
  if (data === null) return notify(`${file.name} cannot be read.`);
  opening.send("open", { text: "", name: file.name, data }, ({ error, text }) => {
    if (error) return notify(`${file.name} was not opened:`, h("span", {}, error.message));
    kept.add(text);
    $("examples").value = "";
    replace({ name: ownName(file.name), text });
  });
}

function save() {
  const href = URL.createObjectURL(new Blob([state.text], { type: "application/octet-stream" }));
  h("a", { href, download: ownName(state.name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  kept.add(state.text);
}

function share() {
  const address = link();
  if (address.length > LONGEST_LINK) notify("This model is too long for a link. Save it as a file.");
  else copy(address, "Link copied. It opens wherever symbn serve runs on this port.");
}

/** `replace` is given the `{name, text}` that the user opens. */
export function connect({ examples, served, mostBytes }, replace) {
  for (const { text } of [...examples, ...(served ? [served] : [])]) kept.add(text);
  for (const { name, text } of examples) {
    $("examples").append(h("option", { value: name }, text.split("\n")[0].replace(/^# */, "")));
  }
  // With the arrow keys the menu keeps its place, so that one can step through it.
  $("examples").addEventListener("blur", ({ target }) => (target.value = ""));
  $("examples").addEventListener("change", ({ target }) => {
    if (target.value) replace(examples.find(({ name }) => name === target.value));
  });
  $("open").addEventListener("click", () => $("file").click());
  $("file").addEventListener("change", async ({ target }) => {
    if (target.files.length) await open(target.files[0], mostBytes, replace);
    target.value = "";
  });
  addEventListener("dragover", event => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", event => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    open(event.dataTransfer.files[0], mostBytes, replace);
  });
  $("save").addEventListener("click", save);
  $("share").addEventListener("click", share);
}
