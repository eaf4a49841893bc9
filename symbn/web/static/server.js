// Requests to the server. A reply is what was asked for, or `{error}`; it never throws.

import { $ } from "./dom.js";
import { state } from "./state.js";

const PATIENCE = 300;
const waiting = new Set();
let slow;

function showWaiting() {
  document.body.setAttribute("aria-busy", waiting.size > 0);
  if (waiting.size) {
    slow ??= setTimeout(() => ($("busy").hidden = false), 700);
  } else {
    slow = clearTimeout(slow);
    $("busy").hidden = true;
  }
}

const failure = message => ({ error: { message } });

export async function post(job, fields, signal) {
  try {
    const response = await fetch(`/api/${job}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ text: state.text, steps: state.steps, ...fields }),
      signal,
    });
    if (response.status === 413) return failure("this is too large for the workbench.");
    return await response.json();
  } catch {
    return failure(
      signal?.aborted ? "stopped." : "the server does not answer. Is symbn serve still running?",
    );
  }
}

/** The requests for one part of the page, of which only the latest matters. */
export class Channel {
  #latest = null;
  #running = null;

  /** With `eager`, a reply is shown though a newer one is due, as while a slider is dragged. */
  async send(job, fields, show, { eager = false } = {}) {
    const request = (this.#latest = new AbortController());
    waiting.add(request);
    showWaiting();
    try {
      // A quick job is left to finish, so that a run of clicks does not pile up on the server.
      if (this.#running) {
        await Promise.race([this.#running.reply, new Promise(go => setTimeout(go, PATIENCE))]);
        if (this.#latest !== request) return;
        this.#running?.request.abort();
      }
      const running = (this.#running = { request, reply: post(job, fields, request.signal) });
      const reply = await running.reply;
      if (this.#running === running) this.#running = null;
      if (this.#latest === request || (eager && !request.signal.aborted)) show(reply);
    } finally {
      waiting.delete(request);
      showWaiting();
    }
  }

  cancel() {
    this.#latest = null;
    this.#running?.request.abort();
  }
}

$("stop").addEventListener("click", () => waiting.forEach(request => request.abort()));
