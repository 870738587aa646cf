// Takes up another scene or food web. Back returns to the one before.

import { Panel } from "./requests.js";
import { redraw } from "./stage.js";
import { state, update } from "./state.js";

export const opening = new Panel("opening");

export function show(view) {
  redraw({ view, picked: null });
  update({ scene: view.id, question: "", options: "", goal: "", world: "" }, { step: Boolean(state.scene) });
}
