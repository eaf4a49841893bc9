// Practise: the verdict first, then the diagnosis, then the solution, each only when asked for.

import { $, banner, chip, choose, chosen, fill, h, problem, typeset } from "./dom.js";
import * as graph from "./graph.js";
import { Channel } from "./server.js";
import { rowOf, setRow, state } from "./state.js";
import { unfold } from "./unfolding.js";

const VERDICTS = {
  exact: ["good", "Right", "This is exact."],
  rounded: ["good", "Right", "This is the exact value, rounded."],
  close: ["near", "Close", "This is near, but does not pass."],
  wrong: ["bad", "Not right", "Try again, or see what went wrong."],
  valid: ["good", "Valid", "Every line follows."],
  incomplete: ["near", "Not finished", "No line is false, but one was not read, or the answer is missing."],
  invalid: ["bad", "Not valid", "Try again, or see what went wrong."],
};
const ENTRIES = { answer: "attempt", working: "equations", proof: "steps" };
const [marking, solving] = [new Channel(), new Channel()];
let model;

const isProof = () => state.kind === "proof";

function task() {
  const { task: question, goal, given, positive } = state;
  return isProof() ? { goal, given, positive } : { question };
}

function clearMarks() {
  marking.cancel();
  fill($("verdict"));
  $("diagnosis").hidden = $("why").hidden = true;
}

function taskChanged() {
  leave();
  clearMarks();
  $("solve").hidden = $("solution-part").hidden = true;
  const wording = !isProof() && model.questions.find(q => q.question === state.task)?.wording;
  fill($("wording"), wording);
  $("wording").hidden = !wording;
}

function take(text) {
  const key = isProof() ? "goal" : "task";
  $(key).value = state[key] = text;
  if (isProof()) $("given").value = state.given = "";
  $(ENTRIES[state.kind]).value = "";
  setRow("written", ENTRIES[state.kind]);
  taskChanged();
  $(ENTRIES[state.kind]).focus();
}

function showKind() {
  state.kind = chosen($("kind"));
  for (const label of document.querySelectorAll("[data-kinds]")) {
    label.hidden = label.control.disabled = !label.dataset.kinds.split(" ").includes(state.kind);
  }
  const offered = isProof() ? model.goals : model.questions.map(({ question }) => question);
  fill($("practise-suggestions"), offered.map(text => chip(text, () => take(text))));
  taskChanged();
}

function showVerdict({ error, verdict, diagnosisHtml }) {
  $("solve").hidden = !$("solution-part").hidden;
  if (error) return fill($("verdict"), problem(error));
  const [tone, title, meaning] = VERDICTS[verdict];
  fill($("verdict"), banner(tone, title, h("p", {}, meaning)));
  fill($("diagnosis"), diagnosisHtml && typeset(diagnosisHtml));
  fill($("why"), tone === "good" ? "Show the details" : "What went wrong?");
  $("why").hidden = !diagnosisHtml;
  $("solve").scrollIntoView({ block: "nearest" });
}

function reveal(button, part) {
  part.hidden = false;
  part.focus();
  button.hidden = true;
}

export function enter(found) {
  model = found;
  graph.drawPlain(model);
  state.task ||= model.questions[0]?.question ?? "";
  state.goal ||= model.goals[0] ?? "";
  for (const key of ["task", "goal", "given"]) $(key).value = state[key];
  for (const id of Object.values(ENTRIES)) $(id).value = rowOf("written", id)?.[1] ?? "";
  $("positive").checked = state.positive;
  choose($("kind"), "answer");
  choose($("kind"), state.kind);
  showKind();
}

export function leave() {
  marking.cancel();
  solving.cancel();
}

$("kind").addEventListener("change", showKind);
$("practise-form").addEventListener("input", ({ target }) => {
  if (Object.values(ENTRIES).includes(target.id)) {
    setRow("written", target.id, target.value);
    // The diagnosis stays in view while the attempt is mended.
    marking.cancel();
    return fill($("verdict"));
  }
  state[target.id] = target.type === "checkbox" ? target.checked : target.value;
  taskChanged();
});
$("practise-form").addEventListener("submit", event => {
  event.preventDefault();
  clearMarks();
  const answer = $(ENTRIES[state.kind]).value;
  marking.send(state.kind === "answer" ? "check" : "verify", { ...task(), answer }, showVerdict);
});
$("why").addEventListener("click", () => reveal($("why"), $("diagnosis")));
$("solve").addEventListener("click", () => {
  fill($("solution"));
  solving.send(isProof() ? "prove" : "working", task(), reply => {
    unfold($("solution"), reply);
    reveal($("solve"), $("solution-part"));
  });
});
