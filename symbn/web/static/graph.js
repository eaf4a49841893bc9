// Puts nodes and arrows where the server laid them out. Each tab makes its own kind of node.

import { $, fill, h, hint, svg } from "./dom.js";

const LOOKS = ["plain", "faint", "open", "closed"];
const SMALLEST_FIT = 0.55, LARGEST_FIT = 1.2, ZOOM_STEP = 1.25;

const graph = $("graph");
let size = null;
let zoom = null;
let arrows = [];

function fittingZoom() {
  const { clientWidth, clientHeight } = $("viewport");
  const mayGrow = getComputedStyle($("viewport")).getPropertyValue("--grows");
  const fit = Math.min(clientWidth / size[0], mayGrow ? Infinity : clientHeight / size[1]);
  return Math.min(Math.max(Math.floor(fit * 98) / 100, SMALLEST_FIT), LARGEST_FIT);
}

function scale() {
  graph.style.zoom = zoom ?? (size ? fittingZoom() : 1);
}

function zoomBy(factor) {
  zoom = factor && Math.min(Math.max(graph.style.zoom * factor, 0.15), 3);
  scale();
}

function arrowhead(look) {
  const box = { viewBox: "0 0 10 10", refX: 9, refY: 5, markerWidth: 13, markerHeight: 13 };
  return svg(
    "marker",
    { id: `head-${look}`, class: look, orient: "auto-start-reverse", markerUnits: "userSpaceOnUse", ...box },
    svg("path", { d: "M0,.8L10,5L0,9.2L1.5,5z" }),
  );
}

const pixels = (element, lengths) =>
  Object.entries(lengths).forEach(([name, length]) => (element.style[name] = `${length}px`));

function diamond(name) {
  const outline = svg("polygon", { points: "0,1 1,0 2,1 1,2" });
  const shape = svg("svg", { viewBox: "0 0 2 2", preserveAspectRatio: "none", "aria-hidden": true }, outline);
  return h("div", { class: "diamond", "data-utility": name }, shape, nameOf(name));
}

export function clear() {
  fill(graph);
  zoom = null;
}

/** `kind` is "ovals" or "cards". Gives the nodes, in the order of the model's variables. */
export function draw(model, kind, nodeOf) {
  const layout = model[kind];
  const nodes = model.variables.map(nodeOf);
  nodes.forEach((node, index) => (node.dataset.variable = model.variables[index].name));
  nodes.forEach((node, index) => {
    if (!model.roles[index]) return;
    node.dataset.part = model.roles[index];
    node.append(h("span", { class: "part" }, model.roles[index]));
  });
  for (const node of nodes) node.classList.toggle("decision", model.decisions.includes(node.dataset.variable));
  const every = [...nodes, ...model.utilities.map(diamond)];
  size = layout?.size;
  graph.className = layout ? "placed" : "listed";
  graph.style.cssText = "";
  arrows = (layout?.routes ?? []).map((d, index) => {
    const [parent, child] = model.edges[index];
    const data = { "data-parent": parent, "data-child": child, "data-kind": model.edgeKinds?.[index] ?? "plain" };
    return svg("path", { d, class: "arrow plain", ...data });
  });
  if (layout) {
    pixels(graph, { width: size[0], height: size[1] });
    layout.boxes.forEach(([left, top, width, height], index) =>
      pixels(every[index], { left, top, width, height }),
    );
    const [kinds, link] = model.isUndirected ? ["Edges", "and"] : ["Arrows", "to"];
    const words = ([a, b], index) =>
      model.edgeKinds?.[index] === "bidirected" ? `${a} and ${b} both ways` : `${a} ${link} ${b}`;
    const said = model.edges.map(words).join("; ");
    const label = { role: "img", "aria-label": `${kinds}: ${said || "none"}` };
    const heads = svg("defs", {}, LOOKS.map(arrowhead));
    fill(graph, svg("svg", { width: size[0], height: size[1], ...label }, heads, arrows), every);
  } else {
    const why = model.whyListed ?? "A joint table has no graph.";
    fill(graph, hint(`${why} These are its variables.`), nodes);
  }
  scale();
  return nodes;
}

export const nameOf = name => h("span", { class: "name", title: name }, name);

export function drawPlain(model) {
  draw(model, "ovals", ({ name }) => h("div", { class: "oval" }, nameOf(name)));
}

/** `lookOf(parent, child, isBidirected)` gives one of the `LOOKS`. */
export function paintArrows(lookOf) {
  for (const arrow of arrows) {
    const { parent, child, kind } = arrow.dataset;
    arrow.setAttribute("class", `arrow ${lookOf(parent, child, kind === "bidirected")}`);
  }
}

new ResizeObserver(() => requestAnimationFrame(scale)).observe($("viewport"));
$("smaller").addEventListener("click", () => zoomBy(1 / ZOOM_STEP));
$("larger").addEventListener("click", () => zoomBy(ZOOM_STEP));
$("fit").addEventListener("click", () => zoomBy(null));
