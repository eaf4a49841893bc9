// A variable's table, with its entries as they were typed.

import { h, hint } from "./dom.js";

export function table({ title, entries, grid }) {
  if (!grid) return hint(`${title} has ${entries} entries: too many to show.`);
  const kind = column => ({ class: column < grid.keys ? "parent" : "entry" });
  const row = (cells, tag) => h("tr", {}, cells.map((text, column) => h(tag, kind(column), text)));
  const parts = [
    h("caption", {}, title),
    h("thead", {}, row(grid.header, "th")),
    h("tbody", {}, grid.rows.map(cells => row(cells, "td"))),
  ];
  return h("div", { class: "grid" }, h("table", {}, parts));
}
