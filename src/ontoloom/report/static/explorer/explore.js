// The explorer's views. Each has a drawing on the left and facts on the right.
import { chip } from "./colours.js";
import { counted, figure, fill, h, note } from "./dom.js";
import { PAGE_SIZE, entityChip, factList } from "./facts.js";
import { filterBar, kindTable } from "./filters.js";
import { entityPane, paneHead, schemaPane } from "./panes.js";
import { addView, currentRoute, linkTo } from "./routes.js";
import { keyOf, tripleOf } from "./schema.js";
import { present } from "./shell.js";
import { isSetApart } from "./stance.js";
import { extras, isTicked, loadOverview, state } from "./state.js";

const MATCHING_KINDS = 8;
let frame = null;
let shownAddress = location.hash;

// It is built anew only with the overview, so that a control keeps the focus while the view below it changes.
function explorerFrame() {
  if (frame?.overview === state.overview) return frame;
  const { counts, held } = state.overview;
  const [picture, results, table] = [h("div"), h("section", { class: "results" }), kindTable()];
  const side = h("section", { class: "side" }, picture, table.element);
  const summary = h(
    "p",
    { class: "summary" },
    h("b", null, counted(counts.facts, "fact")),
    " and ",
    h("b", null, counted(counts.entities, "entity", "entities")),
    " from ",
    h("b", null, counted(counts.documents, "document")),
    ". ",
    counts.set_apart > 0 && `Set apart as negated or hedged: ${figure(counts.set_apart)}. `,
    held < counts.facts &&
      `This page holds the ${figure(held)} best-supported facts, shared out over the relation types; “ontoloom serve” shows all. `,
    "Models make mistakes: check a fact against its sentence.",
  );
  const element = h("div", null, summary, filterBar(), h("div", { class: "panes" }, side, results));
  return (frame = { overview: state.overview, element, picture, results, table, side });
}

async function fetchFacts(narrowing, wanted = isTicked) {
  await loadOverview();
  const kinds = [...state.overview.kinds, ...state.overview.unlistedKinds].filter(wanted).map(tripleOf);
  const query = {
    kinds,
    min_score: state.minScore,
    status: state.status || null,
    stances: state.stances,
    offset: 0,
    limit: PAGE_SIZE,
    ...narrowing,
  };
  const page = await state.source.facts(query);
  return { page, list: factList(query, page) };
}

// `leads` is the side that the user asked for. On a narrow screen it is brought into view.
function showPanes({ left, title, above, found: { page, list }, leads = "side" }) {
  const { element, picture, results, table, side } = explorerFrame();
  const total = page.total !== undefined && h("span", { class: "quiet" }, counted(page.total, "fact"));
  fill(picture, left);
  fill(results, paneHead(title, total), above, page.facts.length ? list.element : note(whyNoFacts()));
  table.update();
  table.element.hidden = currentRoute().name === "entity";
  element.classList.toggle("searching", currentRoute().name === "search");
  present(element);
  if (shownAddress !== location.hash) {
    const isStacked = side.offsetLeft === results.offsetLeft;
    if (leads === "side") side.scrollTop = 0;
    if (isStacked && leads === "results") results.scrollIntoView();
    else if (scrollY > side.parentElement.offsetTop) side.parentElement.scrollIntoView();
  }
  shownAddress = location.hash;
}

function whyNoFacts() {
  const { facts, entities, set_apart } = state.overview.counts;
  if (facts || state.stances.some(isSetApart)) return "No fact matches.";
  if (set_apart) return "No facts: the texts only negate or hedge their relations. The menu above shows those.";
  return entities
    ? "No facts: no text stated a relation that the model and the schema know."
    : "No facts: the model found none of its entity types in these texts.";
}

function entityChips(entities) {
  const ticked = entities.filter(({ type }) => !state.untickedTypes.has(type));
  return ticked.length > 0 && h("p", { class: "chips", "aria-label": "Entities" }, ticked.map(entityChip));
}

function kindTitle({ head, relation, tail, symmetric }) {
  return [
    chip(head, head),
    h("span", { class: "relation" }, h("bdi", null, relation), symmetric ? " ↔" : " →"),
    chip(tail, tail),
  ];
}

export function addExplorerViews() {
  addView("schema", async () => {
    const found = await fetchFacts({});
    const { counts, lists } = state.overview;
    const types =
      !counts.facts &&
      h(
        "p",
        { class: "chips" },
        lists.entity_types.map(({ name }) => chip(name, name, linkTo("type", { type: name }))),
      );
    return () => showPanes({ left: schemaPane({}), title: "Best-supported facts", above: types, found });
  });

  addView("kind", async ({ type, ...asked }) => {
    const isAsked = (kind) => keyOf(kind) === keyOf(asked);
    const found = await fetchFacts({}, isAsked);
    const kind = state.overview.kinds.find(isAsked) ?? asked;
    const remarks = [
      kind.description,
      kind.count &&
        state.overview.held < state.overview.counts.facts &&
        `The graph has ${counted(kind.count, "fact")} of this type.`,
      state.overview.doubtful.has(keyOf(kind)) &&
        `A doubtful type, with confidence ${kind.confidence?.toFixed(2) ?? "unknown"}.`,
    ].filter(Boolean);
    const above = remarks.length > 0 && note(remarks.join(" "));
    return () =>
      showPanes({ left: schemaPane({ type, current: kind }), title: kindTitle(kind), above, found, leads: "results" });
  });

  addView("type", async ({ type }) => {
    const found = await fetchFacts(
      { entity_type: type },
      (kind) => isTicked(kind) && (kind.head === type || kind.tail === type),
    );
    return () =>
      showPanes({
        left: schemaPane({ type }),
        title: chip(type, type),
        above: entityChips(found.page.entities),
        found,
      });
  });

  addView("search", async ({ text = "" }) => {
    const found = await fetchFacts({ text });
    const kinds = state.overview.kinds.filter(
      (kind) => isTicked(kind) && kind.relation.toLowerCase().includes(text.toLowerCase()),
    );
    const kindLink = ({ head, relation, tail }) =>
      h("a", { href: linkTo("kind", { head, relation, tail }) }, `${head} · ${relation} · ${tail}`);
    const above = [
      entityChips(found.page.entities),
      kinds.length > 0 && h("p", { class: "chips quiet" }, kinds.slice(0, MATCHING_KINDS).map(kindLink)),
    ];
    return () => showPanes({ left: schemaPane({}), title: ["Matches for “", h("bdi", null, text), "”"], above, found });
  });

  addView("entity", async ({ uid }) => {
    const node = await state.source.entity(uid);
    const [found, actions] = await Promise.all([fetchFacts({ entity: node.uid }), extras.entityActions(node)]);
    return () =>
      showPanes({ left: entityPane(node, found.page, found.list.reveal, actions), title: "Its facts", found });
  });
}
