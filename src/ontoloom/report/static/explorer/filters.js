// The controls that narrow what is shown: ticks for types, the least score, stance, and known or new.
import { chip, hueOf } from "./colours.js";
import { figure, h, note } from "./dom.js";
import { STATUSES } from "./facts.js";
import { linkTo, refresh } from "./routes.js";
import { keyOf } from "./schema.js";
import { isSetApart } from "./stance.js";
import { hasTickedEnds, state } from "./state.js";

const STANCE_CHOICES = {
  "Asserted facts": ["asserted"],
  "Negated or hedged": ["negated", "hedged"],
  Negated: ["negated"],
  Hedged: ["hedged"],
  "All stances": ["asserted", "negated", "hedged"],
};

function stanceMenu() {
  const onchange = ({ target }) => {
    state.stances = STANCE_CHOICES[target.value];
    refresh();
  };
  const options = Object.entries(STANCE_CHOICES).map(([name, own]) =>
    h("option", { selected: String(own) === String(state.stances) }, name),
  );
  return h("select", { id: "stance", "aria-label": "Stance", onchange }, options);
}

function tick(unticked, key, properties) {
  const onchange = ({ target }) => {
    unticked[target.checked ? "delete" : "add"](key);
    refresh();
  };
  return h("input", { type: "checkbox", checked: !unticked.has(key), onchange, ...properties });
}

export function filterBar() {
  const { counts, lists, compared } = state.overview;
  const shownScore = h("output", null, state.minScore.toFixed(2));
  const oninput = ({ target }) => {
    state.minScore = target.valueAsNumber;
    shownScore.value = state.minScore.toFixed(2);
  };
  const slider = h("input", {
    id: "score",
    type: "range",
    min: 0,
    max: 1,
    step: 0.01,
    value: state.minScore,
    oninput,
    onchange: refresh,
  });
  const onchange = ({ target }) => {
    state.status = target.value;
    refresh();
  };
  const options = Object.entries({ "": "Known and new", ...STATUSES }).map(([value, name]) =>
    h("option", { value, selected: value === state.status }, name),
  );
  const types = lists.entity_types.map(({ name, count }) =>
    h(
      "label",
      { class: "chip", "--hue": hueOf(name) },
      tick(state.untickedTypes, name, { "aria-label": name }),
      h("bdi", null, name),
      h("small", null, figure(count)),
    ),
  );
  return h(
    "div",
    { class: "filters" },
    h("div", { class: "types", role: "group", "aria-label": "Entity types" }, types),
    // After the last such fact was decided on, the menu is still the way back.
    (counts.set_apart > 0 || state.stances.some(isSetApart)) && stanceMenu(),
    compared && h("select", { id: "status", "aria-label": "Known or new", onchange }, options),
    h("label", { class: "score" }, "Score ≥ ", shownScore, slider),
  );
}

// The table is kept between views, so that it stays open and keeps the focus. `update` follows the entity types' ticks.
export function kindTable() {
  const { relation_types, doubtful_relation_types } = state.overview.lists;
  const ticks = new Map();
  const row = (kind) => {
    const { head, relation, tail } = kind;
    ticks.set(kind, tick(state.untickedKinds, keyOf(kind), { "aria-label": `${head} ${relation} ${tail}` }));
    const link = h(
      "a",
      { class: "relation", href: linkTo("kind", { head, relation, tail }) },
      h("bdi", null, relation),
    );
    return h(
      "li",
      null,
      ticks.get(kind),
      h("span", null, chip(head, head), link, chip(tail, tail)),
      h("small", null, figure(kind.count)),
    );
  };
  const section = (title, kinds, explanation) =>
    kinds.length > 0 &&
    h(
      "details",
      null,
      h("summary", null, `${title} (${figure(kinds.length)})`),
      note(explanation),
      h("ul", { class: "kinds" }, kinds.map(row)),
    );
  return {
    element: h(
      "div",
      null,
      section(
        "Choose relation types",
        relation_types,
        "What you untick leaves the drawing, the facts and the downloaded schema.",
      ),
      section(
        "Facts of doubtful types",
        doubtful_relation_types,
        "The model’s errors alone could give this many, so these types are not part of the schema. Their facts are in the graph, and may be true.",
      ),
    ),
    update() {
      for (const [kind, box] of ticks) box.disabled = !hasTickedEnds(kind);
    },
  };
}
