// Draws a scene or a food web. Its shapes are one stop for Tab, and the arrow keys move among them.

import { $, element, ranked, spaced } from "./dom.js";

const WIDTH = 1000;
const STEP = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
export const shown = { view: null, marks: {}, chain: [], world: null, picked: null, marking: false, box: null };
export const handlers = {};  // point, pick and mark
const likeliest = (posterior) => ranked(posterior)[0]?.[0];
const hasPair = (pairs, { eater, eaten }) => pairs.some(([a, b]) => a === eater && b === eaten);

function tag(shape, text, attributes = {}) {
  const [x, y] = shape.centre.map((share) => 100 * Math.min(Math.max(share, 0.03), 0.97));
  const style = { left: `${x}%`, top: `${y}%`, transform: `translate(-${x}%, -50%)` };
  return element("span", { class: "tag", style, ...attributes }, text);
}

function pointable(shape, label) {
  return {
    role: "button", tabindex: -1, "aria-label": label, "data-id": shape.id,
    onpointerenter: () => handlers.point(shape), onfocus: () => handlers.point(shape), onclick: () => shown.marking || handlers.pick(shape),
    onkeydown: (event) => {
      if (event.key === "Enter" || event.key === " ") { event.preventDefault(); handlers.pick(shape, true); }
    },
  };
}

// A segment's class in one world, with each attribute that is not its likeliest.
function inWorld(shape, { classes, attributes }) {
  const chances = Object.values(shape.classes), expected = Math.max(...chances) > chances.reduce((rest, chance) => rest - chance, 1);
  if (!Object.hasOwn(classes, shape.id)) return expected ? tag(shape, "nothing", { class: "tag marked" }) : "";
  const values = attributes[shape.id] ?? {}, name = spaced(classes[shape.id]);
  const unusual = Object.entries({ color: shape.colors, ...shape.attributes })
    .filter(([key, posterior]) => likeliest(posterior) !== (values[key] && spaced(values[key])))
    .map(([key]) => spaced(values[key] ?? `no ${key},`));
  return tag(shape, [...unusual, name].join(" "), { class: unusual.length || !expected || name !== likeliest(shape.classes) ? "tag marked" : "tag" });
}

function legend({ kind, room: rooms }, world) {
  const key = (text, look) => element("span", { class: `key ${look}` }, text);
  if (kind !== "room") return [key("solid", ""), " the link holds in this world ", key("dotted", ""), " it does not ", key("coloured", "marked"), " it holds, though it is unlikely"];
  const type = spaced(world.room ?? "none");
  return [key("dark", ""), " as is likeliest ", key("coloured", "marked"), " differs in this world",
    ...(likeliest(rooms) ? [" · Room: ", key(type, type === likeliest(rooms) ? "" : "marked")] : [])];
}

function room(view, state, height) {
  const paths = view.shapes.map((shape) => {
    const d = shape.rings.map((ring) => `M${ring.map(([x, y]) => `${x * WIDTH},${y * height}`).join("L")}Z`).join("");
    const look = ["segment", Object.hasOwn(state.marks, shape.id) && !state.world && "marked", state.world && "sampled",
      shape.id === state.picked && "picked"].filter(Boolean).join(" ");
    const label = `${shape.id}, ${ranked(shape.classes)[0]?.[0] ?? "unknown"}`;
    return element("path", { d, class: look, fill: view.picture ? "transparent" : shape.tint, ...pointable(shape, label) });
  });
  const tags = state.world ? view.shapes.map((shape) => inWorld(shape, state.world))
    : view.shapes.filter(({ id }) => Object.hasOwn(state.marks, id)).map((shape) => tag(shape, spaced(state.marks[shape.id]), { class: "tag marked" }));
  const [left, top, right, bottom] = state.box ?? [];
  const box = state.box && element("rect", { x: left * WIDTH, y: top * height, width: (right - left) * WIDTH, height: (bottom - top) * height });
  return [[paths, box], tags];
}

function web(view, state, height, scale) {
  const places = new Map(view.shapes.map(({ id, centre }) => [id, [centre[0] * WIDTH, centre[1] * height]]));
  const outside = (id, [x, y]) =>
    Math.abs(x - places.get(id)[0]) > (3.8 * id.length + 14) * scale * (scale > 2 ? 0.78 : 1) || Math.abs(y - places.get(id)[1]) > (scale > 2 ? 13 : 18) * scale;
  const rare = (state.world?.links ?? []).filter((link) => !view.arrows.some((arrow) => hasPair([link], arrow)));
  const arrows = [...view.arrows, ...rare.map(([eater, eaten]) => ({ eater, eaten, probability: 0 }))];
  const paths = arrows.map((arrow) => {
    const [[x0, y0], [x1, y1]] = [places.get(arrow.eaten), places.get(arrow.eater)];
    const points = Array.from({ length: 81 }, (_, n) => n / 80)
      .map((t) => [x0 + t * (x1 - x0) + 0.3 * t * (1 - t) * (y1 - y0), y0 + t * (y1 - y0) - 0.3 * t * (1 - t) * (x1 - x0)])
      .filter((point) => outside(arrow.eater, point) && outside(arrow.eaten, point));
    const holds = hasPair(state.world?.links ?? state.chain, arrow);
    const look = holds && (!state.world || arrow.probability < 0.5) ? "marked" : "plain";
    const dashes = state.world ? (holds ? "" : "absent") : arrow.probability < 0.95 ? "unsure" : "";
    return points.length > 1 && element("path", {
      d: `M${points.join("L")}`, class: `arrow ${look} ${dashes}`, "marker-end": `url(#${look})`,
    });
  });
  const heads = ["plain", "marked"].map((id) => element("marker", {
    id, viewBox: "0 0 10 10", refX: 7, refY: 5, orient: "auto", markerUnits: "userSpaceOnUse",
    markerWidth: 11 * scale, markerHeight: 11 * scale,
  }, element("path", { d: "M0,0L10,5L0,10Z", class: `head ${id}` })));
  const tags = view.shapes.map((shape) => {
    const marked = !state.world && Object.hasOwn(state.marks, shape.id);
    const node = tag(shape, marked ? state.marks[shape.id] : shape.id, {
      class: `tag organism ${marked ? "marked" : ""} ${shape.id === state.picked ? "picked" : ""}`, ...pointable(shape, shape.id),
    });
    node.style.transform = "translate(-50%, -50%)";
    return node;
  });
  return [[element("defs", {}, heads), paths], tags];
}

export function redraw(changes = {}) {
  const state = Object.assign(shown, changes), { view } = state, frame = $("frame");
  if (!view) return;
  $("legend").hidden = !state.world;
  $("legend").replaceChildren(...(state.world ? legend(view, state.world) : []));
  frame.classList.toggle("marking", state.marking);
  frame.classList.toggle("pictured", Boolean(view.picture));
  const aspect = view.kind === "foodweb" && !view.picture && innerWidth < 600 ? 0.8 : view.aspect;
  const height = WIDTH / aspect;
  const focused = frame.contains(document.activeElement) && document.activeElement.dataset.id;
  frame.style.maxWidth = `${72 * aspect}vh`;
  const [shapes, tags] = (view.kind === "room" ? room : web)(view, state, height, WIDTH / (frame.clientWidth || WIDTH));
  const picture = view.picture && element("image", { href: view.picture, width: WIDTH, height });
  frame.replaceChildren(element("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "group", "aria-label": view.image }, picture, ...shapes), ...tags);

  const stops = [...frame.querySelectorAll("[data-id]")];
  const current = stops.find((stop) => stop.dataset.id === (focused || state.picked)) ?? stops[0];
  current?.setAttribute("tabindex", 0);
  if (focused) current?.focus();
  frame.onkeydown = (event) => {
    if (!(event.key in STEP)) return;
    event.preventDefault();
    const next = stops.at((stops.indexOf(document.activeElement) + STEP[event.key]) % stops.length);
    stops.forEach((stop) => stop.setAttribute("tabindex", stop === next ? 0 : -1));
    next.focus();
  };
}

$("frame").onpointerdown = (down) => {
  if (!shown.marking) return;
  const frame = $("frame"), { left, top, width, height } = frame.getBoundingClientRect();
  const within = (share) => Math.min(Math.max(share, 0), 1);
  frame.setPointerCapture(down.pointerId);
  frame.onpointermove = (move) => {
    const xs = [down, move].map(({ clientX }) => within((clientX - left) / width));
    const ys = [down, move].map(({ clientY }) => within((clientY - top) / height));
    redraw({ box: [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)] });
    handlers.mark(shown.box);
  };
  frame.onlostpointercapture = () => { frame.onpointermove = null; };
};
addEventListener("resize", () => redraw());
