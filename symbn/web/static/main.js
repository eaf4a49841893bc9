// Starts the page, keeps the model up to date, and switches between the tabs.

import * as ask from "./ask.js";
import { $, choose, counted, fill, h, hint, notify, problem, typeset } from "./dom.js";
import * as editor from "./editor.js";
import * as explore from "./explore.js";
import * as files from "./files.js";
import * as graph from "./graph.js";
import * as independence from "./independence.js";
import * as practise from "./practise.js";
import { Channel } from "./server.js";
import { adopt, keep, linked, recall, state } from "./state.js";
import { table } from "./tables.js";

// Each has `enter(model)`, which draws it anew, and `leave()`, which drops its requests.
const VIEWS = new Map([
  ["model", { enter: graph.drawPlain, leave() {} }],
  ["explore", explore],
  ["ask", ask],
  ["independence", independence],
  ["practise", practise],
]);
const TABS = [...VIEWS.keys()];
const TYPING_PAUSE = 120;

const reading = new Channel();
/** What the server made of the text: null while that is being read, or has an error. */
let model = null;
let typing, undoing;

function showTab() {
  if (!VIEWS.has(state.tab)) state.tab = "model";
  document.body.dataset.tab = state.tab;
  for (const [tab, view] of VIEWS) {
    view.leave();
    $(tab).hidden = tab !== state.tab || (tab !== "model" && !model);
    $(`${tab}-tab`).setAttribute("aria-selected", tab === state.tab);
    $(`${tab}-tab`).tabIndex = tab === state.tab ? 0 : -1;
  }
  for (const part of document.querySelectorAll("[data-tabs]")) {
    part.hidden = !part.dataset.tabs.split(" ").includes(state.tab);
  }
  $("broken").hidden = state.tab === "model" || !document.body.classList.contains("broken");
  $("graph").inert = !model;
  if (model) VIEWS.get(state.tab).enter(model);
}

function go(tab) {
  state.tab = tab;
  showTab();
}

function showError(error) {
  const where = `Line ${error.place?.line}`;
  const box = problem({ message: error.message });
  if (error.place) box.prepend(h("button", { class: "link", click: editor.goToError }, where));
  fill($("model-status"), box);
  fill($("summary"));
}

function showModel({ variables, edges, hasSymbols, overTime, notes, tables, jointHtml, ...kind }) {
  const { hasGraph, isUndirected, edgeKinds = [] } = kind;
  const drawn = edges.filter((_, index) => !["remembered", "bidirected"].includes(edgeKinds[index]));
  const arcs = edgeKinds.filter(own => own === "bidirected").length;
  const arrows = hasGraph ? counted(drawn.length, isUndirected ? "edge" : "arrow") : "one joint table";
  fill($("summary"), `${counted(variables.length, "variable")}, ${arrows}${arcs ? `, ${counted(arcs, "bidirected edge")}` : ""}`);
  fill($("model-status"), notes.map(hint));
  fill($("tables"), tables.map(table), jointHtml && typeset(jointHtml));
  document.body.classList.toggle("symbolic", hasSymbols);
  document.body.classList.toggle("undirected", isUndirected);
  if (isUndirected) {
    // Without arrows there is nothing to intervene on.
    choose($("how"), "see");
    state.evidence = state.evidence.filter(([, , how]) => how !== "do");
  }
  $("unrolling").hidden = !overTime;
  const states = new Map(variables.map(variable => [variable.name, variable.states]));
  state.evidence = state.evidence.filter(([name, value]) => states.get(name)?.includes(value));
  state.roles = state.roles.filter(([name]) => states.has(name));
}

function read() {
  clearTimeout(typing);
  model = null;
  showTab();
  reading.send("model", {}, reply => {
    document.body.classList.toggle("broken", Boolean(reply.error));
    editor.mark(reply.error?.place);
    if (reply.error) showError(reply.error);
    else showModel((model = reply));
    showTab();
  });
}

function load(found) {
  adopt(found);
  document.title = `${state.name} · symbn`;
  fill($("name"), state.name);
  $("time-steps").value = state.steps;
  editor.setText(state.text);
  fill($("tables"));
  graph.clear();
  read();
}

/** The state whose text was last replaced, as long as its Undo is in view. */
const undoable = () => (undoing?.button.isConnected ? undoing.before : null);

function offerUndo(before) {
  const button = h("button", { class: "link", click: () => replace(before) }, "Undo");
  undoing = { before, button };
  notify(`${state.name} took the place of your text.`, button);
}

/** Puts another model in the editor, and offers a way back if that loses typed text. */
function replace(found) {
  const before = { ...state };
  const isLost = before.text.trim() && before.text !== found.text && !files.isKept(before.text);
  load(found);
  keep("localStorage");
  const lost = isLost ? before : undoable();
  if (lost && lost.text !== state.text) offerUndo(lost);
  else fill($("notice"));
}

function followLink() {
  const found = linked();
  if (!found) return false;
  history.replaceState(null, "", "/");
  replace({ tab: found.question ? "ask" : "model", ...found });
  return true;
}

function edited(text) {
  state.text = text;
  model = null;
  reading.cancel();
  clearTimeout(typing);
  typing = setTimeout(() => {
    if (!keep("localStorage")) notify("The browser cannot keep this text. Save it to a file.");
    read();
  }, TYPING_PAUSE);
}

function moveAmongTabs(event) {
  const at = TABS.indexOf(state.tab);
  const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  go(TABS.at(to % TABS.length));
  $(`${state.tab}-tab`).focus();
}

for (const tab of TABS) $(`${tab}-tab`).addEventListener("click", () => go(tab));
$("tabs").addEventListener("keydown", moveAmongTabs);
$("mend").addEventListener("click", () => {
  go("model");
  editor.goToError();
});
$("time-steps").addEventListener("change", ({ target }) => {
  if (!target.value || !target.reportValidity()) return;
  state.steps = target.valueAsNumber;
  read();
});
document.addEventListener("derive", ({ detail }) => {
  state.question = detail;
  go("ask");
  $("question").focus();
});
for (const field of document.querySelectorAll(".typed")) {
  Object.assign(field, { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
}
editor.onEdit(edited);

const start = await (await fetch("/api/start")).json();
files.connect(start, source => replace({ ...source, tab: state.tab }));

// A reload keeps this tab's text, unless the server has since been started on another model.
const served = start.served?.text ?? null;
const inTab = recall("sessionStorage");
const first = { ...start.examples.find(({ name }) => name === "burglary.bn"), tab: "explore" };
const isCurrent = inTab && (served === null || inTab.served === served);
load(isCurrent ? inTab : (start.served ?? recall("localStorage") ?? first));
if (isCurrent && inTab.undo) offerUndo(inTab.undo);
followLink();
addEventListener("hashchange", followLink);
for (const event of ["pagehide", "visibilitychange"]) {
  addEventListener(event, () => keep("sessionStorage", { served, undo: undoable() }));
}
