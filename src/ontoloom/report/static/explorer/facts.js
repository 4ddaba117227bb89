// A fact with the sentences that state it, and a list of facts that grows page by page.
import { chip } from "./colours.js";
import { button, counted, fill, h, note } from "./dom.js";
import { highlighted } from "./highlight.js";
import { linkTo } from "./routes.js";
import { keyOf } from "./schema.js";
import { isSetApart } from "./stance.js";
import { extras, state } from "./state.js";

export const PAGE_SIZE = 30;
export const STATUSES = {
  known: "known to your graph",
  new: "new to your graph",
  conflicting: "at odds with your graph’s types",
};
const MORE_STATEMENTS = 20;

export function entityChip({ uid, name, type }) {
  return chip(name, type, linkTo("entity", { uid }));
}

export function idOf({ head, relation, tail }) {
  return `${head.uid}-${tail.uid}-${relation}`;
}

function badge(name, text = name) {
  return h("span", { class: `badge ${name}` }, text);
}

export function factCard(fact, { isOpen = false, actions = extras.factActions } = {}) {
  const kind = { head: fact.head.type, relation: fact.relation, tail: fact.tail.type };
  const isDenied = fact.dissent?.[0].stance === "negated";
  const card = h(
    "article",
    { class: isSetApart(fact.stance) ? `fact ${fact.stance}` : "fact", tabindex: -1 },
    h(
      "div",
      { class: "claim" },
      h(
        "h3",
        null,
        isSetApart(fact.stance) && badge(fact.stance),
        entityChip(fact.head),
        h(
          "a",
          { class: "relation", href: linkTo("kind", kind) },
          h("bdi", null, fact.relation),
          fact.symmetric ? " ↔" : " →",
        ),
        entityChip(fact.tail),
      ),
      h(
        "span",
        { class: "support" },
        fact.accepted && badge("accepted"),
        isDenied && badge("disputed", "sources disagree"),
        fact.status && badge(fact.status, STATUSES[fact.status]),
        state.overview.doubtful.has(keyOf(kind)) && badge("doubtful", "doubtful type"),
        `${counted(fact.documents, "document")} · ${fact.score.toFixed(2)}`,
      ),
    ),
    quotations(fact, "statements", fact.documents, isOpen),
    fact.dissenting > 0 &&
      h(
        "div",
        { class: "dissent" },
        note(`${isDenied ? "Negated or hedged" : "Hedged"} in ${counted(fact.dissenting, "document")}:`),
        quotations(fact, "dissent", fact.dissenting, isOpen),
      ),
  );
  card.append(actions(fact, card) ?? "");
  return card;
}

// `side` names one of the fact's two lists of statements, and `documents` is how many there are on that side.
function quotations(fact, side, documents, isOpen) {
  const quotes = h("div");

  function quote(statements, shown, mayBeMore) {
    const fetchMore = async () => {
      const all = (await state.source.withStatements(fact, shown + MORE_STATEMENTS))[side] ?? [];
      quote(all, all.length, all.length > shown && all.length < documents);
    };
    const rest = statements.length - shown;
    fill(
      quotes,
      statements.slice(0, shown).map((statement) => quotation(statement, fact)),
      rest > 0 &&
        button(counted(rest, "more statement"), () => quote(statements, statements.length, mayBeMore), {
          class: "link",
        }),
      rest <= 0 &&
        mayBeMore &&
        (state.source.withStatements
          ? button("More statements", fetchMore, { class: "link" })
          : note(`The report holds the ${statements.length} surest statements, and the graph’s file all.`)),
    );
  }

  quote(fact[side], isOpen ? fact[side].length : 1, documents > fact[side].length);
  return quotes;
}

export function placeOf({ document_uid, head, evidence }) {
  return extras.documentLink(document_uid, head?.[0] ?? evidence[0]?.start ?? 0);
}

function quotation(statement, fact) {
  const sentences = statement.evidence.map(({ start, text }, at) => {
    const characters = [...text];
    const ends = ["head", "tail"].filter((end) => statement[end]);
    const marks = ends.map((end) => ({ type: fact[end].type, span: statement[end].map((offset) => offset - start) }));
    return [at > 0 && " … ", highlighted(characters, [0, characters.length], marks)];
  });
  const pages = [...new Set(statement.evidence.map(({ page }) => page).filter(Boolean))];
  const href = placeOf(statement);
  return h(
    "blockquote",
    { class: isSetApart(statement.stance) && statement.stance },
    h("p", { dir: "auto" }, sentences.length ? sentences : h("i", null, "Its source marks no sentence.")),
    h(
      "cite",
      null,
      isSetApart(statement.stance) && badge(statement.stance),
      h(href ? "a" : "span", { href }, h("bdi", null, statement.document ?? "unnamed text")),
      pages.length > 0 && `, page${pages.length > 1 ? "s" : ""} ${pages.join(", ")}`,
      ` · score ${statement.score.toFixed(2)} · ${statement.model}`,
    ),
  );
}

// `first` is the answer to `query`. `reveal(id)` brings a listed fact into view.
export function factList(query, first) {
  const cards = new Map();
  const list = h("div", { class: "facts" });
  const more = button(
    "Show more facts",
    async () => {
      // A fact that was decided away no longer takes a place in the source's order.
      const offset = list.querySelectorAll(".fact:not(.gone)").length;
      add(await state.source.facts({ ...query, offset }));
    },
    { class: "more" },
  );

  function add(page) {
    for (const fact of page.facts.filter((own) => !cards.has(idOf(own)))) {
      cards.set(idOf(fact), list.appendChild(factCard(fact)));
    }
    more.hidden = !page.more;
  }

  add(first);
  list.firstChild?.classList.add("current");
  return {
    element: h("div", null, list, more),
    reveal(id) {
      cards.get(id).focus({ preventScroll: true });
      cards.get(id).scrollIntoView({ block: "center" });
    },
  };
}
