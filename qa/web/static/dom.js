// Builds elements. Text is only ever set as text.

const SVG = new Set(["svg", "rect", "path", "image", "marker", "defs"]);

export const $ = (id) => document.getElementById(id);
export const spaced = (name) => name.replaceAll("_", " ");

export function element(tag, attributes = {}, ...children) {
  const node = SVG.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const button = (label, onclick, attributes = {}) => element("button", { type: "button", onclick, ...attributes }, label);

export const fold = (title, lines) =>
  lines.length > 0 && element("details", {}, element("summary", {}, title), element("pre", { tabindex: 0 }, lines.join("\n")));

export function onSubmit(id, act) {
  $(id).onsubmit = (event) => { event.preventDefault(); act(Object.fromEntries(new FormData(event.target))); };
}

// A list that starts with `first` items, and doubles on request until all are there.
export function paged(name, items, row, first) {
  const list = element("ul", { class: name }), more = button("", grow, { class: "more" });
  function grow() {
    list.append(...items.slice(list.children.length, 2 * list.children.length || first).map(row));
    more.textContent = `Show more (${items.length - list.children.length} left)`;
    more.hidden = list.children.length === items.length;
  }
  grow();
  return element("div", {}, list, more);
}

export function bars(pairs, first = 6) {
  const row = ([label, chance]) =>
    element("li", {}, element("span", {}, label), element("b", {}, chance.toFixed(2)),
      element("i", {}, element("i", { style: { width: `${100 * chance}%` } })));
  return paged("bars", pairs, row, first);
}

export const ranked = (posterior) =>
  Object.entries(posterior).sort((a, b) => b[1] - a[1]).map(([name, chance]) => [spaced(name), chance]);

export const verdict = (answer) => (answer.status === "answered"
  ? [element("p", { class: "verdict" }, spaced(answer.value)),
    bars(ranked(answer.distribution).filter(([, chance], rank) => chance >= 0.005 || !rank), 5),
    answer.note && element("p", { class: "quiet" }, answer.note)]
  : [element("p", { class: "declined" }, answer.reason)]);
