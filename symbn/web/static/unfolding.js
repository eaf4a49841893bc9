// Working that is shown a step at a time.

import { fill, h, problem, typeset } from "./dom.js";

/** The elements that each step reveals. A heading or a left side comes with what follows it. */
function stepsOf(working) {
  const steps = [];
  let pending = [];
  for (const block of working.querySelectorAll(".symbn > .block")) {
    const lines = block.matches(".chain, .proof") ? block.children : [];
    if (lines.length || block.matches(".heading")) pending.push(block);
    else steps.push([...pending.splice(0), block]);
    for (const line of lines) {
      pending.push(line);
      if (!line.matches(".left")) steps.push(pending.splice(0));
    }
  }
  return pending.length ? [...steps, pending] : steps;
}

/** Fills `place` from a reply. With `whole`, all its steps are shown from the start. */
export function unfold(place, { error, workingHtml }, whole = false) {
  if (error) return fill(place, problem(error));
  const working = typeset(workingHtml);
  const steps = stepsOf(working);
  const count = h("span", { class: "hint" });
  let shown;

  function show(number) {
    const hadFocus = controls.contains(document.activeElement);
    shown = number;
    steps.forEach((step, index) => step.forEach(element => (element.hidden = index >= shown)));
    next.hidden = all.hidden = shown >= steps.length;
    again.hidden = !next.hidden;
    fill(count, `${shown} of ${steps.length}`);
    if (!hadFocus) return;
    (next.hidden ? again : next).focus({ preventScroll: true });
    controls.scrollIntoView({ block: "nearest" });
  }

  const next = h("button", { class: "primary", click: () => show(shown + 1) }, "Next step");
  const all = h("button", { click: () => show(steps.length) }, "Show all");
  const again = h("button", { click: () => show(1) }, "Step through");
  const controls = h("div", { class: "row stepper" }, next, all, again, count);
  working.setAttribute("aria-live", "polite");
  fill(place, working, steps.length > 1 && controls);
  show(whole ? steps.length : 1);
}

export const isUnfolded = place => place.querySelector(".stepper .primary")?.hidden === true;
