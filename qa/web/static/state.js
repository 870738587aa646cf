// All that the page shows follows from its address, so reloading, Back and a bookmark bring the work back.

const KEYS = ["scene", "question", "options", "goal", "world", "wanted", "by"];
const listeners = [];

export const state = {};

function read() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const key of KEYS) state[key] = given.get(key) ?? "";
  sessionStorage.setItem("address", location.hash);
  listeners.forEach((listener) => listener());
}

// Another file is a step in the browser's history. Work on the same one is not.
export function update(changes, { step = false } = {}) {
  const given = Object.entries({ ...state, ...changes }).filter(([, value]) => value !== "");
  history[step ? "pushState" : "replaceState"](null, "", `#${new URLSearchParams(given)}`);
  read();
}

// Calls `show` whenever one of these parts of the state changes.
export function watch(keys, show) {
  let shown;
  listeners.push(() => {
    const now = JSON.stringify(keys.map((key) => state[key]));
    if (now !== shown) (shown = now), show();
  });
}

export function start() {
  if (!location.hash) history.replaceState(null, "", sessionStorage.getItem("address") || "/");
  addEventListener("popstate", read);
  read();
}
