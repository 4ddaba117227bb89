// What the views share: where facts come from, the graph's overview, and the user's filters.
import { hueOf } from "./colours.js";
import { keyOf, listsOf } from "./schema.js";

export const state = {
  // Has `overview()`, `entity(uid)` and `facts(query)`, each of which gives a promise.
  source: null,
  overview: null,
  isStale: true,
  minScore: 0,
  status: "",
  stances: ["asserted"],
  untickedTypes: new Set(),
  untickedKinds: new Set(),
};

// What the served page adds to the parts that it shares with the report.
export const extras = {
  documentLink: () => null,
  factActions: () => null,
  entityActions: async () => null,
};

export async function loadOverview() {
  if (!state.isStale) return;
  const { counts, schema, compared, held, set_apart } = await state.source.overview();
  const lists = listsOf(schema);
  for (const { name } of lists.entity_types) hueOf(name);
  const kinds = [...lists.relation_types, ...lists.doubtful_relation_types];
  const listed = new Set(kinds.map(keyOf));
  state.overview = {
    counts,
    compared,
    held,
    lists,
    kinds,
    // Those of which every fact is negated or hedged.
    unlistedKinds: set_apart.filter((kind) => !listed.has(keyOf(kind))),
    doubtful: new Set(lists.doubtful_relation_types.map(keyOf)),
  };
  state.isStale = false;
}

// Reviewing needs only the types' names, and must not wait for a large graph to be counted after each decision.
export async function loadNames() {
  if (!state.overview) await loadOverview();
}

export function hasTickedEnds({ head, tail }) {
  return !state.untickedTypes.has(head) && !state.untickedTypes.has(tail);
}

export function isTicked(kind) {
  return hasTickedEnds(kind) && !state.untickedKinds.has(keyOf(kind));
}

export function tickedSchema() {
  const { entity_types, relation_types, doubtful_relation_types } = state.overview.lists;
  return {
    entity_types: entity_types.filter(({ name }) => !state.untickedTypes.has(name)),
    relation_types: relation_types.filter(isTicked),
    doubtful_relation_types: doubtful_relation_types.filter(isTicked),
  };
}
