// Sliders for symbols, beside a closed form and its plot.

import { fill, h, hint, problem, typeset } from "./dom.js";
import { Channel } from "./server.js";
import { setRow, state } from "./state.js";

export class Curve {
  #channel = new Channel();
  #form = h("div", { class: "closed-form" });
  #sliders = h("div", { class: "sliders" });
  #plot = h("div", { class: "plot" });
  #root;
  #moved;
  #question;
  #values;
  #along = "";
  /** The symbols that have sliders, with their stops, as text. */
  #made = "";

  /** With `moved`, the caller sets the sliders. Without it they are those of the closed form. */
  constructor(root, moved = null) {
    this.#root = root;
    this.#moved = moved;
    root.append(h("h2", {}, "Symbols"), this.#sliders, this.#form, this.#plot);
  }

  #slider({ name, labelHtml, value, stops, at }) {
    const range = h("input", { type: "range", max: stops.length - 1, "aria-label": name });
    const field = h("input", { class: "typed", value, "aria-label": `Value of ${name}` });
    const set = text => {
      setRow("values", name, text);
      range.setAttribute("aria-valuetext", text);
      this.#along = name;
      if (this.#moved) this.#moved();
      else this.update(this.#question);
    };
    range.value = at;
    range.setAttribute("aria-valuetext", value);
    range.addEventListener("input", () => set((field.value = stops[range.value])));
    field.addEventListener("change", () => set(field.value));
    return h("div", { class: "slider" }, typeset(labelHtml), range, field);
  }

  /** Sliders that are there already are kept, so that a drag goes on. */
  setSliders(sliders) {
    const made = JSON.stringify(sliders.map(({ name, stops }) => [name, stops]));
    if (made !== this.#made) fill(this.#sliders, sliders.map(slider => this.#slider(slider)));
    this.#made = made;
    this.#root.hidden = false;
    this.#values = sliders.map(({ name, value }) => [name, value]);
    sliders.forEach(({ at, value }, index) => {
      const [range, field] = this.#sliders.children[index].querySelectorAll("input");
      if (field.value === value) range.value = at;
    });
  }

  #show(reply) {
    const fault = reply.error ?? reply.problem;
    if (!this.#moved) this.setSliders(reply.sliders ?? []);
    const formula = this.#moved ? reply.formHtml : reply.valueHtml;
    const plot = reply.plotHtml ? typeset(reply.plotHtml) : hint("This depends on no symbol.");
    fill(this.#form, formula && typeset(formula));
    fill(this.#plot, fault ? problem(fault) : plot);
  }

  update(question) {
    this.#question = question;
    const values = this.#moved ? this.#values : state.values;
    const fields = { question, values, along: this.#along };
    this.#channel.send("curve", fields, reply => this.#show(reply), { eager: true });
  }

  cancel() {
    this.#channel.cancel();
  }

  blank() {
    this.cancel();
    fill(this.#form);
    fill(this.#plot);
  }

  hide() {
    this.blank();
    this.#made = "";
    this.#root.hidden = true;
  }
}
