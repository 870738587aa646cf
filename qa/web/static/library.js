// Searches of the server's folder, and questions about it.

import { $, bars, element, fold, onSubmit, paged, verdict } from "./dom.js";
import { opening, show } from "./opening.js";
import { call, Panel } from "./requests.js";
import { state, update, watch } from "./state.js";

const finding = new Panel("found");

const card = ({ image, thumbnail, probability }) => element("li", {}, element("button", {
  type: "button", onclick: () => opening.run(async (request) => show(await request("open", { image }))),
}, element("img", { src: thumbnail, alt: "", loading: "lazy" }), element("span", {}, image), element("b", {}, probability.toFixed(2))));

async function results(request, question, by) {
  if (by === "place") return verdict(await request("ask-folder", { question }));
  const hits = await request("search", { question, by, top: null });
  if (!hits.length) return [element("p", {}, "Nothing matches.")];
  return [by === "photo" ? paged("hits", hits, card, 48) : bars(hits.map((hit) => [hit.image, hit.probability]), 24)];
}

function search() {
  const { wanted } = state, by = state.by || "photo";
  $("wanted").value = wanted;
  $("by").value = by;
  if (!wanted) return finding.show();
  finding.run(async (request) => {
    const found = await results(request, wanted, by), skipped = Object.values(await request("skipped"));
    return [...found, fold(`Skipped files: ${skipped.length}`, skipped)];
  });
}

watch(["wanted", "by"], search);
onSubmit("search", () => {
  update({ wanted: $("wanted").value, by: $("by").value });
  if (!finding.busy) search();  // the folder may have changed
});
call("abilities").then(({ search }) => { $("library").hidden = !search; });
