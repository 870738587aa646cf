// Draws a scene or a food web. Its shapes are one stop for Tab, and the arrow keys move among them.

import { element, ranked, spaced } from "./dom.js";

const WIDTH = 1000;
const STEP = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const hasPair = (pairs, { eater, eaten }) => pairs.some(([a, b]) => a === eater && b === eaten);

function tag(shape, text, attributes = {}) {
  const [x, y] = shape.centre.map((share) => 100 * Math.min(Math.max(share, 0.03), 0.97));
  const style = { left: `${x}%`, top: `${y}%`, transform: `translate(-${x}%, -50%)` };
  return element("span", { class: "tag", style, ...attributes }, text);
}

function pointable(shape, label, { onPoint, onPick }) {
  return {
    role: "button", tabindex: -1, "aria-label": label, "data-id": shape.id,
    onpointerenter: () => onPoint(shape), onfocus: () => onPoint(shape), onclick: () => onPick(shape),
    onkeydown: (event) => {
      if (event.key === "Enter" || event.key === " ") { event.preventDefault(); onPick(shape, true); }
    },
  };
}

function room(view, state, height) {
  const paths = view.shapes.map((shape) => {
    const d = shape.rings.map((ring) => `M${ring.map(([x, y]) => `${x * WIDTH},${y * height}`).join("L")}Z`).join("");
    const look = ["segment", Object.hasOwn(state.marks, shape.id) && !state.world && "marked", state.world && "sampled",
      shape.id === state.picked && "picked"].filter(Boolean).join(" ");
    const label = `${shape.id}, ${ranked(shape.classes)[0]?.[0] ?? "unknown"}`;
    return element("path", { d, class: look, fill: view.picture ? "transparent" : shape.tint, ...pointable(shape, label, state) });
  });
  const labels = state.world ? state.world.classes : state.marks;
  const tags = view.shapes.filter((shape) => Object.hasOwn(labels, shape.id)).map((shape) => {
    const usual = state.world && ranked(shape.classes)[0][0] === spaced(labels[shape.id]);
    return tag(shape, spaced(labels[shape.id]), { class: usual ? "tag usual" : "tag marked" });
  });
  return [[view.picture && element("image", { href: view.picture, width: WIDTH, height }), paths], tags];
}

function web(view, state, height, scale) {
  const places = new Map(view.shapes.map(({ id, centre }) => [id, [centre[0] * WIDTH, centre[1] * height]]));
  const outside = (id, [x, y]) =>
    Math.abs(x - places.get(id)[0]) > (3.8 * id.length + 14) * scale * (scale > 2 ? 0.78 : 1) || Math.abs(y - places.get(id)[1]) > (scale > 2 ? 13 : 18) * scale;
  const arrows = state.world ? state.world.links.map(([eater, eaten]) => ({ eater, eaten, probability: 1 })) : view.arrows;
  const paths = arrows.map((arrow) => {
    const [[x0, y0], [x1, y1]] = [places.get(arrow.eaten), places.get(arrow.eater)];
    const points = Array.from({ length: 81 }, (_, n) => n / 80)
      .map((t) => [x0 + t * (x1 - x0) + 0.3 * t * (1 - t) * (y1 - y0), y0 + t * (y1 - y0) - 0.3 * t * (1 - t) * (x1 - x0)])
      .filter((point) => outside(arrow.eater, point) && outside(arrow.eaten, point));
    const look = !state.world && hasPair(state.chain, arrow) ? "marked" : "plain";
    return points.length > 1 && element("path", {
      d: `M${points.join("L")}`, class: `arrow ${look} ${arrow.probability < 0.95 ? "unsure" : ""}`, "marker-end": `url(#${look})`,
    });
  });
  const heads = ["plain", "marked"].map((id) => element("marker", {
    id, viewBox: "0 0 10 10", refX: 7, refY: 5, orient: "auto", markerUnits: "userSpaceOnUse",
    markerWidth: 11 * scale, markerHeight: 11 * scale,
  }, element("path", { d: "M0,0L10,5L0,10Z", class: `head ${id}` })));
  const tags = view.shapes.map((shape) => {
    const marked = !state.world && Object.hasOwn(state.marks, shape.id);
    const node = tag(shape, marked ? state.marks[shape.id] : shape.id, {
      class: `tag organism ${marked ? "marked" : ""} ${shape.id === state.picked ? "picked" : ""}`, ...pointable(shape, shape.id, state),
    });
    node.style.transform = "translate(-50%, -50%)";
    return node;
  });
  return [[element("defs", {}, heads), paths], tags];
}

export function draw(frame, view, state) {
  const aspect = view.kind === "foodweb" && innerWidth < 600 ? 0.8 : view.aspect;
  const height = WIDTH / aspect;
  const focused = frame.contains(document.activeElement) && document.activeElement.dataset.id;
  frame.style.maxWidth = `${72 * aspect}vh`;
  const [shapes, tags] = (view.kind === "room" ? room : web)(view, state, height, WIDTH / (frame.clientWidth || WIDTH));
  frame.replaceChildren(element("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "group", "aria-label": view.image }, ...shapes), ...tags);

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
