// The question and the Prolog goal.

import { $, bars, button, element, fold, onSubmit, verdict } from "./dom.js";
import { Panel } from "./requests.js";
import { redraw, shown } from "./stage.js";
import { state, update, watch } from "./state.js";

const answering = new Panel("answer"), solving = new Panel("solutions");
const termText = (value) => (Array.isArray(value) ? `[${value.map(termText).join(", ")}]` : value);
let solved;  // the goal in the panel

function ask() {
  const { scene, question } = state, options = state.options.split("\n").map((line) => line.trim()).filter(Boolean);
  redraw({ marks: {}, chain: [] });
  if (!state.goal) $("goal").value = "", solving.show();
  if (!scene || !question) return answering.show(shown.view?.note && element("p", { class: "declined" }, shown.view.note));
  answering.run(async (call) => {
    const answer = await call("ask", { scene, question, options: options.length ? options : null, explain: true });
    const { readings, proof, doubt, chain } = answer.explanation;
    const useQuery = () => { $("goal").value = answer.query; update({ goal: "" }); solving.show(); };
    if (answer.value && !state.goal) useQuery();
    redraw({ marks: answer.marks, chain });
    return [
      ...verdict(answer),
      answer.value && element("p", {}, element("b", {}, "Read as "), readings[0].english),
      doubt && element("p", { class: "doubt" }, doubt),
      fold("Proof", proof),
      fold("Other readings", readings.slice(1).map((r) => `${r.probability.toFixed(2)}  ${r.english}\n      ${r.prolog}`)),
      answer.value && state.goal && button("Replace my Prolog with this answer’s", useQuery),
    ];
  });
}

function solve() {
  if (solving.busy && solved === $("goal").value) return;
  const { scene } = state, goal = (solved = $("goal").value);
  update({ world: "" });
  redraw({ marks: {}, chain: [] });
  solving.run(async (call) => {
    const solutions = await call("query", { scene, goal });
    const named = new Set(solutions.flatMap((solution) => Object.values(solution.bindings).flat()));
    redraw({ marks: Object.fromEntries(shown.view.shapes.filter(({ id }) => named.has(id)).map(({ id }) => [id, id])) });
    const line = ({ bindings }) => Object.entries(bindings).map(([name, value]) => `${name} = ${termText(value)}`).join(", ") || "true";
    return [
      solutions.length ? bars(solutions.map((s) => [line(s), s.probability]), 12)
        : element("p", {}, `false, in ${solutions.estimated ? "the worlds that were tried" : "every world"}`),
      solutions.estimated && element("p", { class: "doubt" }, "An estimate: there are too many choices to follow them all."),
    ];
  });
}

watch(["question", "options"], () => {
  $("question").value = state.question;
  $("options").value = state.options;
  $("choices").open ||= Boolean(state.options);
});
watch(["goal"], () => { if (state.goal) $("goal").value = state.goal; });
watch(["scene", "goal"], () => solving.show());
watch(["scene", "question", "options"], ask);

onSubmit("ask", () => {
  const asked = { question: $("question").value, options: $("options").value };
  const same = asked.question === state.question && asked.options === state.options;
  update({ ...asked, world: "" });
  if (same && !answering.busy && !$("answer").querySelector(".verdict, .declined")) ask();
});
onSubmit("query", solve);
$("goal").oninput = () => update({ goal: $("goal").value });
$("goal").onkeydown = (event) => { if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("query").requestSubmit(); };
