// Requests to the server, and the panels that wait for them.

import { $, button, element } from "./dom.js";

export async function call(path, body, signal) {
  const json = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const sent = body ? { method: "POST", ...(body instanceof FormData ? { body } : json) } : {};
  const response = await fetch(`/api/${path}`, { ...sent, signal }).catch(() => {
    throw new Error("The server does not answer. Is mwqa serve still running?");
  });
  const result = await response.json().catch(() => ({ detail: "The server could not do that." }));
  signal?.throwIfAborted();
  if (!response.ok) throw new Error(result.detail);
  return response.headers.get("Estimated") === "true" ? Object.assign(result, { estimated: true }) : result;
}

// A message that stays until it is dismissed, or one of its actions is taken.
export function notify(message, actions = {}) {
  const buttons = Object.entries({ ...actions, Dismiss: () => {} })
    .map(([label, act]) => button(label, () => { $("notice").hidden = true; act(); }));
  $("notice").replaceChildren(element("p", {}, message), element("div", { class: "row wrap" }, buttons));
  $("notice").hidden = false;
}

// Shows the result of its latest request, and never that of an earlier one.
export class Panel {
  #running = null;

  constructor(id) {
    this.node = $(id);
  }

  get busy() {
    return this.#running !== null;
  }

  show(...children) {
    this.#running?.abort();
    this.#running = null;
    this.node.replaceChildren(...children.flat().filter(Boolean));
  }

  // `work` takes a function like `call` and the line that says to wait, and gives what to show.
  async run(work) {
    const running = new AbortController(), line = element("span", { class: "quiet" }, "Working…");
    const stop = () => this.show(element("p", { class: "quiet" }, "Stopped."));
    this.show(element("p", { class: "waiting row" }, line, button("Stop", stop)));
    this.#running = running;
    $("notice").hidden = true;
    try {
      const result = await work((path, body) => call(path, body, running.signal), line);
      if (this.#running === running) this.show(result);
    } catch (error) {
      if (this.#running !== running) return;
      this.show();
      notify(error.message, { "Try again": () => this.run(work) });
    }
  }
}
