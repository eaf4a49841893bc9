// Independence: nodes are clicked into X, Y and the given set, and the paths between them shown.

import { $, banner, choose, chosen, counted, fill, h, hint, problem, typeset } from "./dom.js";
import * as graph from "./graph.js";
import { Channel } from "./server.js";
import { rowOf, setRow, state } from "./state.js";

const LABELS = new Map([["x", "X"], ["y", "Y"], ["given", "given"]]);
const [tracing, proving, comparing] = [new Channel(), new Channel(), new Channel()];
const WORDS = {
  directed: { title: "d-separated", separated: "d-separated", numbers: "tables", blockers: "valves" },
  undirected: { title: "Separated", separated: "separated", numbers: "factors", blockers: "given nodes" },
};
let nodes, statement, terms;

const emptySide = () => ["x", "y"].find(side => !state.roles.some(([, role]) => role === side));

function pick(name) {
  const role = chosen($("role"));
  const wasEmpty = emptySide();
  if (rowOf("roles", name)) setRow("roles", name);
  else setRow("roles", name, role);
  // The first clicks fill X and Y, and those after them are given.
  if (emptySide() !== wasEmpty) choose($("role"), emptySide() ?? "given");
  update();
}

function oval({ name }) {
  const marks = ["tag", "valve"].map(part => h("span", { class: part }));
  return h("button", { class: "oval", click: () => pick(name) }, graph.nameOf(name), marks);
}

/** Marks these paths in the graph. An arrow that lies on paths of both kinds is open. */
function paint(paths) {
  graph.paintArrows((parent, child, isBidirected) => {
    const isIt = ([a, b, kind]) => a === parent && b === child && Boolean(kind) === isBidirected;
    const on = paths.filter(({ edges }) => edges.some(isIt));
    return on.length ? (on.some(path => path.isOpen) ? "open" : "closed") : "faint";
  });
  const valves = paths.flatMap(path => path.valves);
  for (const node of nodes) {
    const own = valves.filter(valve => valve.node === node.dataset.variable);
    const words = [...new Set(own.map(valve => (valve.isOpen ? "open" : "closed")))].sort();
    const kind = paths.length === 1 && own.length ? `${own[0].kind}, ` : "";
    node.dataset.valve = words.join(" ");
    fill(node.querySelector(".valve"), kind + words.join(" / "));
  }
}

function pathCard(path, all) {
  const [alone, together] = [() => paint([path]), () => paint(all)];
  const events = { mouseenter: alone, focus: alone, mouseleave: together, blur: together };
  const tag = h("span", { class: "tag" }, path.isOpen ? "open" : "blocked");
  return h(
    "div",
    { class: `path ${path.isOpen ? "open" : "closed"}`, tabindex: 0, ...events },
    h("div", { class: "row spread" }, typeset(path.pathHtml), tag),
    typeset(path.reasonsHtml),
  );
}

function pathsTitle({ paths, isComplete, isSeparated }) {
  if (isComplete) return paths.length ? counted(paths.length, "path") : "No path joins them";
  return `Too many paths to list: ${isSeparated ? `these ${terms.blockers} block them all` : "one that is open"}`;
}

function showPaths(reply) {
  const { paths, isSeparated, statementHtml } = reply;
  const [tone, title, meaning] = isSeparated
    ? ["yes", terms.title, `This holds whatever the ${terms.numbers} are.`]
    : ["no", `Not ${terms.separated}`, "The graph does not guarantee this independence."];
  fill($("separation"), banner(tone, title, typeset(statementHtml), h("p", {}, meaning)));
  fill($("paths"), h("h2", {}, pathsTitle(reply)), paths.map(path => pathCard(path, paths)));
  paint(paths);
  fill($("proof-title"), isSeparated ? "Proof" : "Counterexample");
  $("proof-part").hidden = false;
  proving.send("prove", { goal: statement }, ({ error, workingHtml }) =>
    fill($("proof"), error ? problem(error) : typeset(workingHtml)),
  );
}

function showPrompt(cutOff = []) {
  const next = emptySide() === "x" ? "Click a node to put it in X." : "Now click a node for Y.";
  fill(
    $("separation"),
    h("h2", {}, "Is X independent of Y, given some others?"),
    h("p", {}, next),
    cutOff.length > 0 && hint(`The marked nodes are ${terms.separated} from X.`),
    hint("A second click takes a node out again."),
  );
  for (const node of nodes.filter(({ dataset }) => cutOff.includes(dataset.variable))) {
    fill(node.querySelector(".valve"), terms.separated);
  }
}

function show(reply) {
  statement = reply.statement;
  for (const part of ["separation", "paths", "proof", "numbers"]) fill($(part));
  $("proof-part").hidden = true;
  $("numbers-part").hidden = !statement;
  if (!reply.paths) {
    paint([]);
    graph.paintArrows(() => "plain");
  }
  if (reply.error) return fill($("separation"), problem(reply.error));
  if (!statement) return showPrompt(reply.cutOff);
  if (reply.paths) showPaths(reply);
  else fill($("separation"), hint("A joint table has no paths, so its numbers decide."));
  comparing.send("answer", { question: statement }, ({ error, answerHtml }) =>
    fill($("numbers"), error ? problem(error) : typeset(answerHtml)),
  );
}

function update() {
  leave();
  for (const node of nodes) {
    const role = rowOf("roles", node.dataset.variable)?.[1] ?? "";
    node.dataset.role = role;
    node.setAttribute("aria-pressed", Boolean(role));
    fill(node.querySelector(".tag"), LABELS.get(role));
  }
  tracing.send("paths", { roles: state.roles }, show);
}

export function enter(model) {
  terms = model.isUndirected ? WORDS.undirected : WORDS.directed;
  fill($("numbers-title"), `With this model's ${terms.numbers}`);
  nodes = graph.draw(model, "ovals", oval);
  choose($("role"), emptySide() ?? "given");
  update();
}

export function leave() {
  for (const channel of [tracing, proving, comparing]) channel.cancel();
}

$("clear-roles").addEventListener("click", () => {
  state.roles = [];
  choose($("role"), "x");
  update();
});
$("compare").addEventListener("click", () =>
  document.dispatchEvent(new CustomEvent("derive", { detail: statement })),
);
