// Ask: a question, its answer, and its derivation.

import { Curve } from "./curve.js";
import { $, chip, copy, fill, problem, typeset } from "./dom.js";
import * as graph from "./graph.js";
import { Channel, post } from "./server.js";
import { state } from "./state.js";
import { isUnfolded, unfold } from "./unfolding.js";

const answering = new Channel();
const deriving = new Channel();
const curve = new Curve($("ask-curve"));

const fields = () => ({
  question: state.question,
  method: $("method").value,
  detail: $("detail").value,
  notation: $("notation").value,
});

function derive(whole) {
  fill($("working"));
  deriving.send("working", fields(), reply => unfold($("working"), reply, whole));
}

function ask(question) {
  $("question").value = state.question = question;
  leave();
  curve.hide();
  fill($("answer"));
  $("derivation").hidden = true;
  if (!question.trim()) return;
  answering.send("answer", { ...fields(), method: "auto" }, ({ error, answerHtml, hasSymbols }) => {
    fill($("answer"), error ? problem(error) : typeset(answerHtml));
    if (error) return;
    $("derivation").hidden = false;
    derive(false);
    if (hasSymbols) curve.update(question);
  });
}

async function source(format) {
  const reply = await post("source", { ...fields(), format });
  if (reply.error) throw new Error(reply.error.message);
  return reply.source;
}

export function enter(model) {
  graph.drawPlain(model);
  fill($("ask-suggestions"), model.questions.map(({ question }) => chip(question, () => ask(question))));
  $("question").placeholder = model.questions[0]?.question ?? "P(A | B)";
  $("to-try").open = !state.question;
  ask(state.question);
}

export function leave() {
  answering.cancel();
  deriving.cancel();
  curve.cancel();
}

$("ask-form").addEventListener("submit", event => {
  event.preventDefault();
  ask($("question").value);
});
$("manner").addEventListener("change", () => derive(isUnfolded($("working"))));
for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", () => copy(source(button.dataset.copy), "The derivation is copied."));
}
