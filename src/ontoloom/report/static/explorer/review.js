// The review's view: one case at a time, from one of three queues.
import { decisionEvents } from "./decisions.js";
import { button, counted, h, note } from "./dom.js";
import { factCard, idOf } from "./facts.js";
import { keyButton } from "./keys.js";
import { fetchReading, labeller } from "./labeller.js";
import { overlaps } from "./passage.js";
import { progressPane } from "./progress.js";
import { makeQueue } from "./queue.js";
import { currentRoute, goTo, linkTo, refresh } from "./routes.js";
import { get } from "./server.js";
import { present } from "./shell.js";
import { loadNames, state } from "./state.js";
import { verdictButtons } from "./verdicts.js";

const QUEUES = {
  doubtful: {
    title: "Doubtful facts",
    purpose: "The facts that the model is least sure of. Does the text state this?",
    items: makeQueue((limit) => get("/review/facts", { limit }), idOf),
    caseOf: (fact, next) => factCase(fact, next, false),
  },
  sample: {
    title: "Random sample",
    purpose:
      "Facts drawn at random, to measure precision by. Judge each one: skipping the hard ones flatters the figure.",
    items: makeQueue((limit) => get("/review/facts", { limit, sample: true }), idOf),
    caseOf: (fact, next) => factCase(fact, next, true),
  },
  sentences: {
    title: "Sentences",
    purpose:
      "The sentences that would teach a model most. Finish one when its mentions and relations are right, and none is missing.",
    items: makeQueue(
      (limit) => get("/review/sentences", { limit }),
      ({ document_uid, span }) => `${document_uid} ${span}`,
    ),
    caseOf: sentenceCase,
  },
};
let openQueue = null;

// A decision that was made elsewhere may have settled or changed what a queue had fetched.
decisionEvents.addEventListener("decided", () => {
  for (const queue of Object.values(QUEUES)) {
    if (queue !== openQueue || currentRoute().name !== "review") queue.items.forget();
  }
});

export async function reviewView({ queue: asked }) {
  await loadNames();
  const name = Object.hasOwn(QUEUES, asked) ? asked : state.overview.counts.facts ? "doubtful" : "sentences";
  // The address names the queue, or a first fact would change which one is the default.
  if (name !== asked) history.replaceState(null, "", linkTo("review", { queue: name }));
  const { purpose, items, caseOf } = (openQueue = QUEUES[name]);
  const [item, progress] = await Promise.all([items.first(), progressPane()]);
  const after = (change) => (decision) => {
    change(item, decision);
    return refresh();
  };
  const next = { settle: after(items.settle), skip: keyButton("s", "Skip", after(items.skip)) };
  const shown = item && (await caseOf(item, next).catch((error) => ({ element: [note(error.message), next.skip] })));
  const tabs = Object.entries(QUEUES).map(([own, { title }], at) =>
    keyButton(String(at + 1), title, () => goTo(linkTo("review", { queue: own })), {
      "aria-pressed": String(own === name),
    }),
  );
  const empty = h(
    "p",
    { class: "sheet" },
    "Nothing is left in this queue. ",
    items.skipped() > 0 &&
      button(`Go back to ${counted(items.skipped(), "skipped case")}`, after(items.unskip), { class: "link" }),
  );
  return () => {
    const work = h("section", null, h("div", { class: "tools" }, tabs), note(purpose), shown?.element ?? empty);
    present(h("div", { class: "desk" }, work, h("aside", null, shown?.links, progress)));
    shown?.start?.();
  };
}

async function factCase(fact, { settle, skip }, sampled) {
  const actions = () => h("div", { class: "actions tools" }, verdictButtons(fact, settle, { sampled }), skip);
  const element = factCard(fact, { isOpen: true, actions });
  element.classList.add("current", "case");
  return { element };
}

async function sentenceCase(item, { settle, skip }) {
  const reading = await fetchReading(item.document_uid);
  const at = reading.sentences.findIndex((span) => overlaps(span, item.span));
  const shown = reading.sentences.slice(Math.max(at - 1, 0), at + 2);
  const link = linkTo("document", { uid: item.document_uid, at: item.span[0] });
  const tools = [skip, keyButton("d", "Document", () => goTo(link))];
  const own = labeller(reading, {
    shown,
    only: reading.sentences[at],
    cursor: (item.cursor ??= {}),
    onFinish: settle,
    tools,
  });
  const source = h("cite", null, h("a", { href: link }, h("bdi", null, item.document ?? "unnamed text")));
  return { ...own, element: h("div", { class: "sheet" }, source, own.element) };
}
