// Explore: a click on a state observes it, and every card shows its posterior.

import { Curve } from "./curve.js";
import { $, chip, chosen, fill, h, hint, problem, typeset } from "./dom.js";
import * as graph from "./graph.js";
import { Channel } from "./server.js";
import { rowOf, setRow, state } from "./state.js";
import { table } from "./tables.js";

const channel = new Channel();
const curve = new Curve($("explore-curve"), () => update({ eager: true }));
let decisions, tables, tablesTitle, cards, question;
let sliders = [];

function toggle(name, value) {
  const [, old, oldHow] = rowOf("evidence", name) ?? [];
  const how = decisions.includes(name) ? "do" : chosen($("how"));
  if (old === value && oldHow === how) setRow("evidence", name);
  else setRow("evidence", name, value, how);
  update();
}

function stateRow(name, value) {
  const parts = ["bar", "prior", "decimal", "exact"].map(part => h("span", { class: part }));
  const attributes = { class: "state", "data-state": value, click: () => toggle(name, value) };
  return h("button", attributes, graph.nameOf(value), parts);
}

function card({ name, states }) {
  const watch = () => {
    state.watched = name;
    update();
  };
  return h(
    "div",
    { class: "card", role: "group", "aria-label": name },
    h("button", { class: "title", click: watch }, graph.nameOf(name), h("span", { class: "tag" })),
    states.map(value => stateRow(name, value)),
  );
}

function evidenceChip([name, value, how]) {
  const text = how === "do" ? `do(${name} = ${value})` : `${name} = ${value}`;
  const remove = () => {
    setRow("evidence", name);
    update();
    $("clear-evidence").focus();
  };
  return chip([text, h("span", {}, " ✕")], remove, { "aria-label": `Remove ${text}` });
}

function showClicks() {
  for (const node of cards) {
    const [, value, how = ""] = rowOf("evidence", node.dataset.variable) ?? [];
    node.dataset.how = how;
    const word = node.classList.contains("decision") ? "chosen" : how === "do" ? "forced" : "observed";
    fill(node.querySelector(".tag"), how && word);
    node.firstChild.setAttribute("aria-pressed", node.dataset.variable === state.watched);
    for (const row of node.querySelectorAll(".state")) {
      row.setAttribute("aria-pressed", row.dataset.state === value);
    }
  }
  const isForced = name => rowOf("evidence", name)?.[2] === "do";
  graph.paintArrows((parent, child, isBidirected) =>
    isForced(child) || (isBidirected && isForced(parent)) ? "faint cut" : "plain",
  );
  fill($("watched-title"), decisions.includes(state.watched) ? "Its choices" : "Posterior");
  const own = tables.filter(({ variables }) => variables.includes(state.watched));
  fill($("own-table"), own.length > 0 && [h("h2", {}, tablesTitle), ...own.map(table)]);
  $("graph").classList.toggle("updated", state.evidence.length > 0);
  const chips = state.evidence.map(evidenceChip);
  fill($("evidence"), chips.length ? chips : hint("None yet. Click a state in the network."));
}

function showBar(row, { exact, decimal, share, prior } = { decimal: "–", share: 0, prior: 0 }) {
  row.style.setProperty("--share", share);
  row.style.setProperty("--prior", prior);
  fill(row.querySelector(".decimal"), decimal);
  fill(row.querySelector(".exact"), exact !== decimal && exact);
}

function show(reply) {
  const fault = reply.error ?? reply.problem;
  question = reply.question;
  sliders = reply.sliders ?? [];
  fill($("explore-status"), fault && problem(fault));
  fill($("evidence-value"), reply.evidenceHtml && typeset(reply.evidenceHtml));
  fill($("watched"), reply.watchedHtml && typeset(reply.watchedHtml));
  $("derive").disabled = Boolean(fault);
  cards.forEach((node, index) =>
    node.querySelectorAll(".state").forEach((row, at) => showBar(row, reply.bars?.[index][at])),
  );
  if (!sliders.length) return curve.hide();
  curve.setSliders(sliders);
  if (fault) curve.blank();
  else curve.update(question);
}

function update(options) {
  showClicks();
  const { evidence, watched, values } = state;
  channel.send("posteriors", { evidence, watched, values }, show, options);
}

export function enter(model) {
  const names = model.variables.map(({ name }) => name);
  if (!names.includes(state.watched)) state.watched = names.find((_, at) => model.roles[at] !== "hidden") ?? names[0];
  ({ decisions, tables } = model);
  tablesTitle = model.isUndirected ? "Its factors" : model.utilities.length ? "Its tables" : "Its table";
  cards = graph.draw(model, "cards", card);
  fill($("watched"));
  fill($("evidence-value"));
  curve.hide();
  update();
}

export function leave() {
  channel.cancel();
  curve.cancel();
}

$("clear-evidence").addEventListener("click", () => {
  state.evidence = [];
  update();
});
$("derive").addEventListener("click", () => {
  // Sliders that were never moved would start elsewhere in the other tab.
  for (const { name, value } of sliders) setRow("values", name, value);
  document.dispatchEvent(new CustomEvent("derive", { detail: question }));
});
