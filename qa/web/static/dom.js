// Builds elements. Text is only ever set as text.

const SVG = new Set(["svg", "g", "path", "image", "marker", "defs"]);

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

export function bars(pairs, most = 6) {
  const row = ([label, chance]) =>
    element("li", {}, element("span", {}, label), element("b", {}, chance.toFixed(2)),
      element("i", {}, element("i", { style: { width: `${100 * chance}%` } })));
  const more = pairs.length > most && element("li", { class: "quiet" }, `and ${pairs.length - most} more`);
  return element("ul", { class: "bars" }, pairs.slice(0, most).map(row), more);
}

export const ranked = (posterior) =>
  Object.entries(posterior).sort((a, b) => b[1] - a[1]).map(([name, chance]) => [spaced(name), chance]);
