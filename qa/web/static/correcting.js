// The inspector, and every way to correct a scene or food web.

import { $, bars, button, element, onSubmit, ranked, spaced } from "./dom.js";
import { call, notify } from "./requests.js";
import { handlers, redraw, shown } from "./stage.js";
import { state, update } from "./state.js";

let correcting = false;  // one at a time, since each builds on the last

async function correct(change, form) {
  if (correcting) return;
  const { scene } = state;
  correcting = $("notice").hidden = true;
  $("corrections").setAttribute("aria-busy", true);
  try {
    const view = await call("correct", { scene, ...change });
    if (scene !== state.scene) return;
    form?.reset();
    redraw({ view, box: null });
    update({ scene: view.id, world: "" });
  } catch (error) {
    notify(error.message);
  } finally {
    correcting = false;
    $("corrections").removeAttribute("aria-busy");
  }
}

async function withClass(name, change, form) {
  const meant = await call("spelling", { scene: state.scene, name }).catch(() => null);
  const take = (chosen) => () => correct({ ...change, name: chosen }, form);
  if (!meant || spaced(meant) === spaced(name.toLowerCase())) return take(meant ?? name)();
  notify(`I know no class “${name}”. Did you mean ${spaced(meant)}?`, { [`Use ${spaced(meant)}`]: take(meant), [`Keep “${name}”`]: take(name) });
  $("notice").querySelector("button").focus();
}

function segmentFacts({ id, classes, colors, attributes }) {
  const column = (title, posterior, submit, list) => {
    const input = element("input", { list, required: "", "aria-label": `The right ${title.toLowerCase()}`, placeholder: "It is really…" });
    const onsubmit = (event) => { event.preventDefault(); submit(input.value.trim()); };
    return element("div", {}, element("h3", {}, title), bars(ranked(posterior), 4),
      element("form", { class: "row", onsubmit }, input, element("button", {}, "Correct")));
  };
  return [
    column("Class", classes, (name) => withClass(name, { segment: id }), "names"),
    column("Colour", colors, (color) => correct({ segment: id, color })),
    ...Object.entries(attributes).map(([name, posterior]) =>
      column(spaced(name), posterior, (value) => correct({ segment: id, attributes: { [name]: value } }))),
  ];
}

function organismFacts({ id }) {
  const column = (title, mine, other) => {
    const arrows = shown.view.arrows.filter((arrow) => arrow[mine] === id);
    const settle = (arrow, eats) =>
      button(`${arrow[other]}: ${eats ? "yes" : "no"}`, () => correct({ link: { eater: arrow.eater, eaten: arrow.eaten, eats } }));
    return element("div", {}, element("h3", {}, title), bars(arrows.map((arrow) => [arrow[other], arrow.probability]), 8),
      element("div", { class: "row wrap" }, arrows.flatMap((arrow) => [arrow.probability < 0.9995 && settle(arrow, true), settle(arrow, false)])));
  };
  return [column("Eats", "eater", "eaten"), column("Is eaten by", "eaten", "eater")];
}

function inspect(shape) {
  $("inspector-title").textContent = shape ? shape.id : "Point at anything to inspect it; click to correct it";
  $("inspector").replaceChildren(...(!shape ? [] : shown.view.kind === "room" ? segmentFacts(shape) : organismFacts(shape)));
}

export function showCorrections() {
  const { kind, names, shapes, corrections, previous } = shown.view;
  $("names").replaceChildren(...(kind === "room" ? names : shapes.map(({ id }) => id)).map((value) => element("option", { value })));
  $("history").replaceChildren(...corrections.map((said) => element("li", {}, said)));
  $("undo").disabled = !previous;
  $("add-object").hidden = kind !== "room";
  $("add-link").hidden = kind === "room";
  inspect(shapes.find((shape) => shape.id === shown.picked));
}

const SIDES = ["left", "top", "right", "bottom"];
Object.assign(handlers, {
  point: (shape) => shown.picked || inspect(shape),
  pick(shape, byKeyboard) {
    redraw({ picked: shown.picked === shape.id && !byKeyboard ? null : shape.id });
    inspect(shape);
    if (shown.picked) $("inspector").scrollIntoView({ block: "nearest" });
    if (byKeyboard) $("inspector").querySelector("input, .row button")?.focus();
  },
  mark: (box) => SIDES.forEach((side, n) => { $("object").elements[side].value = box[n].toFixed(3); }),
});

$("add-object").ontoggle = () => redraw({ marking: $("add-object").open, box: null });
$("undo").onclick = () => update({ scene: shown.view.previous, world: "" });
onSubmit("evidence", () => correct({ given: [$("statement").value] }, $("evidence")));
onSubmit("object", (fields) => withClass(fields.name.trim(), { box: SIDES.map((side) => Number(fields[side])) }, $("object")));
onSubmit("link", (link) => correct({ link }, $("link")));
addEventListener("keydown", (event) => event.key === "Escape" && redraw({ picked: null }));
