// Opens files, and shows the scene or food web that the address names.

import "./asking.js";
import "./library.js";
import { showCorrections } from "./correcting.js";
import { $, element } from "./dom.js";
import { opening, show } from "./opening.js";
import { call, notify } from "./requests.js";
import { redraw, shown } from "./stage.js";
import { start, state, update, watch } from "./state.js";

const HINTS = {
  room: { question: "What is on the table?", goal: "class(X, chair)", statement: "There are exactly two chairs" },
  foodweb: { question: "Which animals are predators?", goal: "eats(X, Y)", statement: "The hawk eats the snake" },
};

async function showDownloads(line) {
  const { done, total } = await call("progress").catch(() => ({}));
  const megabytes = (bytes) => Math.round(bytes / 1e6);
  if (total) line.replaceChildren(element("progress", { value: done, max: total }), ` Downloading a model, once: ${megabytes(done)} of ${megabytes(total)} MB`);
  else line.replaceChildren("Looking at it…");
  setTimeout(() => line.isConnected && showDownloads(line), 400);
}

function upload([file]) {
  if (!file) return;
  const form = new FormData();
  form.append("file", file);
  opening.run(async (request, line) => {
    showDownloads(line);
    const view = await request("scenes", form), [link] = view.arrows;
    if (state.scene && link && !view.picture && !/\.(json|csv|tsv)$/i.test(file.name)) {  // any text may read as a list
      notify(`${file.name} is no photo. As a food web, it says that “${link.eater}” eats “${link.eaten}”.`, { "Open it as a food web": () => show(view) });
    } else show(view);
  });
}

watch(["scene"], async () => {
  const { scene } = state, first = !shown.view;
  const view = !scene ? null : shown.view?.id === scene ? shown.view : await call(`scenes/${scene}/view`).catch((error) => notify(error.message));
  if (scene !== state.scene) return;
  redraw({ view });
  $("welcome").hidden = Boolean(view);
  $("workspace").hidden = $("download").hidden = !view;
  if (!view) return;
  for (const [id, hint] of Object.entries(HINTS[view.kind])) $(id).placeholder = hint;
  Object.assign($("download"), { href: `/api/scenes/${scene}?photo=true`, download: `${view.image.replace(/\.[^.]*$/, "")}.json` });
  $("caption").textContent = `${view.image} · ${view.shapes.length} ${view.kind === "room" ? "segments" : "organisms"}`;
  showCorrections();
  redraw();
  if (first || !state.question && !view.previous) $("question").focus();
});

watch(["scene", "world"], async () => {
  const { scene, world } = state;
  $("world").textContent = world ? `World ${world}` : "All worlds";
  $("previous").setAttribute("aria-disabled", !world);
  redraw({ world: null });
  const drawn = world && await call("world", { scene, number: world - 1 }).catch((error) => notify(error.message));
  if (drawn && scene === state.scene && world === state.world) redraw({ world: drawn });
});

$("previous").onclick = () => update({ world: Math.max(state.world - 1, 0) || "" });
$("next").onclick = () => update({ world: Number(state.world) + 1 });
$("open").onclick = $("choose").onclick = () => $("file").click();
$("file").onchange = () => { upload($("file").files); $("file").value = ""; };
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => { event.preventDefault(); upload(event.dataTransfer.files); });
addEventListener("paste", (event) => upload(event.clipboardData.files));
start();
