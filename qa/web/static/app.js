// The page's state, and what each control does.

import { $, bars, element, ranked, spaced } from "./dom.js";
import { draw } from "./stage.js";

const HINTS = {
  room: { question: "What is on the table?", goal: "class(X, chair)", statement: "There are exactly two chairs" },
  foodweb: { question: "Which animals are predators?", goal: "eats(X, Y)", statement: "The hawk eats the snake" },
};
const state = { views: [], marks: {}, chain: [], picked: null, world: null, number: -1, asked: null, onPoint, onPick };
const view = () => state.views.at(-1).view;
const quoted = (name) => `'${name.replace(/[\\']/g, "\\$&")}'`;
const termText = (value) => (Array.isArray(value) ? `[${value.map(termText).join(", ")}]` : value);
const redraw = () => state.views.length && draw($("frame"), view(), state);

async function call(path, body) {
  const json = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, body ? { method: "POST", ...(body instanceof FormData ? { body } : json) } : {})
    .catch(() => { throw new Error("The server does not answer. Is mwqa serve still running?"); });
  const result = await response.json().catch(() => ({ detail: "The server could not do that." }));
  if (!response.ok) throw new Error(result.detail);
  return Object.assign(result, response.headers.get("Estimated") === "true" && { estimated: true });
}

// Actions run one after another, so that a slow reply never lands on a newer picture.
let queue = Promise.resolve();
const action = (work) => (event) => {
  event?.preventDefault?.();
  queue = queue.then(async () => {
    document.body.setAttribute("aria-busy", true);
    $("problem").hidden = true;
    try {
      await work(event);
    } catch (error) {
      $("problem").textContent = error.message;
      $("problem").hidden = false;
    }
    document.body.removeAttribute("aria-busy");
  });
};

function start(opened) {
  Object.assign(state, { views: [{ view: opened }], picked: null, asked: null });
  $("welcome").hidden = true;
  $("workspace").hidden = $("download").hidden = false;
  for (const [id, hint] of Object.entries(HINTS[opened.kind])) Object.assign($(id), { placeholder: hint, value: "" });
  $("names").replaceChildren(...opened.names.map((name) => element("option", { value: name })));
  $("answer").replaceChildren(opened.note ? element("p", { class: "declined" }, opened.note) : "");
  $("question").focus();
  return refresh();
}

async function refresh() {
  const { id, image, kind, shapes } = view();
  Object.assign(state, { marks: {}, chain: [], world: null, number: -1 });
  Object.assign($("download"), { href: `/api/scenes/${id}`, download: `${image.replace(/\.[^.]*$/, "")}.json` });
  $("caption").textContent = `${image} · ${shapes.length} ${kind === "room" ? "segments" : "organisms"}`;
  $("history").replaceChildren(...state.views.slice(1).map(({ said }) => element("li", {}, said)));
  $("undo").disabled = state.views.length < 2;
  $("solutions").replaceChildren();
  showWorld();
  inspect(shapes.find((shape) => shape.id === state.picked));
  if (state.asked) await ask(state.asked);
}

function upload(file) {
  const form = new FormData();
  form.append("file", file);
  return call("scenes", form).then(start);
}

async function ask(question) {
  const answer = await call("ask", { scene: view().id, question, explain: true });
  const { readings, proof, doubt, chain } = answer.explanation;
  Object.assign(state, { asked: question, marks: answer.marks, chain, world: null, number: -1 });
  const fold = (title, lines) => lines.length && element("details", {}, element("summary", {}, title), element("pre", { tabindex: 0 }, lines.join("\n")));
  const verdict = answer.status === "answered"
    ? [element("p", { class: "verdict" }, spaced(answer.value)), bars(ranked(answer.distribution).filter(([, p], rank) => p >= 0.005 || !rank), 5)]
    : [element("p", { class: "declined" }, answer.reason)];
  $("answer").replaceChildren(...[
    ...verdict,
    answer.value && element("p", {}, element("b", {}, "Read as "), readings[0].english),
    answer.note && element("p", { class: "doubt" }, answer.note),
    doubt && element("p", { class: "doubt" }, doubt),
    fold("Proof", proof),
    fold("Other readings", readings.slice(1).map((r) => `${r.probability.toFixed(2)}  ${r.english}\n      ${r.prolog}`)),
  ].filter(Boolean));
  if (answer.value) $("goal").value = answer.query;
  $("solutions").replaceChildren();
  showWorld();
}

async function runGoal() {
  const solutions = await call("query", { scene: view().id, goal: $("goal").value });
  const line = ({ bindings }) => Object.entries(bindings).map(([name, value]) => `${name} = ${termText(value)}`).join(", ") || "true";
  $("solutions").replaceChildren(solutions.length ? bars(solutions.map((s) => [line(s), s.probability]), 12) : element("p", {}, solutions.estimated ? "false, in the worlds that were tried" : "false, in every world"));
  if (solutions.estimated) $("solutions").append(element("p", { class: "doubt" }, "An estimate: there are too many choices to follow them all."));
  const named = new Set(solutions.flatMap((solution) => Object.values(solution.bindings).flat()));
  const marks = Object.fromEntries(view().shapes.filter(({ id }) => named.has(id)).map(({ id }) => [id, id]));
  Object.assign(state, { marks, chain: [], world: null, number: -1 });
  showWorld();
}

async function step(by) {
  const number = Math.max(state.number + by, -1);
  Object.assign(state, { world: number < 0 ? null : await call("world", { scene: view().id, number }), number });
  showWorld();
}

function showWorld() {
  $("world").textContent = state.world ? `World ${state.number + 1}` : "All worlds";
  $("previous").setAttribute("aria-disabled", !state.world);
  redraw();
}

async function correct(said, change) {
  state.views.push({ said, view: await call("correct", { scene: view().id, ...change }) });
  await refresh();
}

function onPoint(shape) {
  if (!state.picked) inspect(shape);
}

function onPick(shape, byKeyboard) {
  state.picked = state.picked === shape.id && !byKeyboard ? null : shape.id;
  inspect(shape);
  redraw();
  if (byKeyboard) $("inspector").querySelector("input, button")?.focus();
}

function inspect(shape) {
  $("inspector-title").textContent = shape ? shape.id : "Point at anything to inspect it; click to correct it";
  $("inspector").replaceChildren(...(!shape ? [] : view().kind === "room" ? segmentFacts(shape) : organismFacts(shape)));
}

function segmentFacts({ id, classes, colors }) {
  const column = (title, posterior, field, list) => {
    const input = element("input", { list, required: "", "aria-label": `The right ${title.toLowerCase()}`, placeholder: "It is really…" });
    const onsubmit = action(() => correct(`${id} is ${input.value}`, { segment: id, [field]: input.value.trim() }));
    return element("div", {}, element("h3", {}, title), bars(ranked(posterior), 4),
      element("form", { class: "row", onsubmit }, input, element("button", {}, "Correct")));
  };
  return [column("Class", classes, "name", "names"), column("Colour", colors, "color")];
}

function organismFacts({ id }) {
  const column = (title, mine, other) => {
    const arrows = view().arrows.filter((arrow) => arrow[mine] === id);
    const settle = ({ eater, eaten }, truth) => element("button", {
      type: "button",
      onclick: action(() => correct(`${eater} ${truth ? "eats" : "does not eat"} ${eaten}`,
        { given: [`${truth ? "" : "\\+ "}eats(${quoted(eater)}, ${quoted(eaten)})`] })),
    }, `${eater === id ? eaten : eater}: ${truth ? "yes" : "no"}`);
    const unsure = arrows.filter((arrow) => arrow.probability < 0.9995);
    return element("div", {}, element("h3", {}, title), bars(arrows.map((arrow) => [arrow[other], arrow.probability]), 8),
      element("div", { class: "row wrap" }, unsure.flatMap((arrow) => [settle(arrow, true), settle(arrow, false)])));
  };
  return [column("Eats", "eater", "eaten"), column("Is eaten by", "eaten", "eater")];
}

async function search() {
  const hits = await call("search", { question: $("wanted").value });
  const card = (hit) => element("li", {}, element("button", {
    type: "button", onclick: action(() => call("open", { image: hit.image }).then(start)),
  }, element("img", { src: hit.thumbnail, alt: "", loading: "lazy" }), element("span", {}, hit.image), element("b", {}, hit.probability.toFixed(2))));
  $("hits").replaceChildren(...(hits.length ? hits.map(card) : [element("li", {}, "No photo matches.")]));
}

const take = (files) => {
  const [file] = files;
  if (file) action(() => upload(file))();
};

$("open").onclick = $("choose").onclick = () => $("file").click();
$("file").onchange = () => { take($("file").files); $("file").value = ""; };
$("ask").onsubmit = action(() => ask($("question").value));
$("query").onsubmit = action(runGoal);
$("goal").onkeydown = (event) => { if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("query").requestSubmit(); };
$("previous").onclick = action(() => step(-1));
$("next").onclick = action(() => step(1));
$("search").onsubmit = action(search);
$("undo").onclick = action(() => state.views.length > 1 && state.views.pop() && refresh());
$("evidence").onsubmit = action(async () => {
  await correct($("statement").value, { given: [$("statement").value] });
  $("statement").value = "";
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => { event.preventDefault(); take(event.dataTransfer.files); });
addEventListener("paste", (event) => take(event.clipboardData.files));
addEventListener("resize", redraw);
addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !state.picked) return;
  state.picked = null;
  redraw();
});
action(async () => { $("library").hidden = !(await call("abilities")).search; })();
