// Sends decisions to the server, and asks for the types that they need.
import { chip } from "./colours.js";
import { h } from "./dom.js";
import { pickName } from "./picker.js";
import { refresh } from "./routes.js";
import { post } from "./server.js";
import { tell } from "./shell.js";
import { state } from "./state.js";

// Sends "decided" and "undone", with the decision as `detail`.
export const decisionEvents = new EventTarget();

// The overview is not fetched after each decision, so it lacks the types that were made since.
const namedTypes = new Set();
const namedRelations = new Set();
let isSaving = false;

// `then` updates the page. Until it has, other decisions are dropped, as they would be about what is no longer so.
async function send(action, body, event, word, then) {
  if (isSaving) return;
  isSaving = true;
  try {
    const decision = await post(`/review/${action}`, body);
    state.isStale = true;
    decisionEvents.dispatchEvent(new CustomEvent(event, { detail: decision }));
    await then(decision);
    tell([`${word} · `, h("bdi", null, decision.summary)]);
  } finally {
    isSaving = false;
  }
}

export function decide(action, body, then = refresh) {
  return send(action, body, "decided", "Saved", then);
}

export function undo(number = null) {
  return send("undo", { number }, "undone", "Undone", refresh);
}

export async function pickEntityType(words) {
  const names = [...state.overview.lists.entity_types.map(({ name }) => name), ...namedTypes];
  const type = await pickName(`What is “${words}”?`, names, (name) => chip(name, name));
  if (type) namedTypes.add(type);
  return type;
}

// The relations that join these two types come first.
export async function pickRelation(head, tail) {
  const { kinds } = state.overview;
  const fitting = kinds.filter((kind) => kind.head === head.type && kind.tail === tail.type);
  const names = [
    ...fitting.map(({ relation }) => relation),
    ...namedRelations,
    ...kinds.map(({ relation }) => relation),
  ];
  const relation = await pickName(`From “${head.name}” to “${tail.name}”`, names);
  if (relation) namedRelations.add(relation);
  return relation;
}
