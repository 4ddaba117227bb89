// Labels a document: marks mentions, links them, and finishes sentences.
import { chip } from "./colours.js";
import { decide, pickEntityType, pickRelation } from "./decisions.js";
import { fill, h, note } from "./dom.js";
import { mentionsOf } from "./highlight.js";
import { keyButton } from "./keys.js";
import { overlaps, passage } from "./passage.js";
import { get } from "./server.js";

export async function fetchReading(uid) {
  const { document: line, sentences, finished } = await get("/explorer/document", { uid });
  const characters = [...line.text];
  const named = ({ type, span }) => ({ type, span, name: characters.slice(...span).join("") });
  const endOf = (at, mention) => {
    const { type, mentions = [] } = line.entities[at];
    return mentions.length > 0 && named({ type, span: mentions[mention ?? 0] });
  };
  const mentions = mentionsOf(line)
    .map(named)
    .sort((one, other) => one.span[0] - other.span[0] || other.span[1] - one.span[1]);
  const links = (line.relations ?? [])
    .map((own) => ({ ...own, head: endOf(own.head, own.head_mention), tail: endOf(own.tail, own.tail_mention) }))
    .filter(({ head, tail }) => head && tail);
  return { uid, id: line.id, characters, sentences, finished, mentions, links };
}

// `shown` are the sentences on view. With `only`, that one is labelled and the others are its context. `cursor` keeps
// `selection`, `head` and `link` while the page is drawn anew after each decision. Call `start` once it is on the page.
export function labeller(reading, { shown, only, cursor, onFinish, tools }) {
  const { uid, characters, mentions } = reading;
  const isFinished = (sentence) => reading.finished.some(([start, end]) => start <= sentence[0] && sentence[1] <= end);
  const parts = shown.flatMap((span, at) => [
    ...(at && shown[at - 1][1] < span[0] ? [{ span: [shown[at - 1][1], span[0]] }] : []),
    { span, class: isFinished(span) && "finished" },
  ]);
  const reachable = mentions.filter(({ span }) => overlaps(span, [shown[0][0], shown.at(-1)[1]]));
  const text = passage(characters, parts, reachable, (span) => {
    cursor.selection = span;
    update();
  });
  const [controls, linkList] = [h("div", { class: "controls" }), h("section", { class: "sheet links" })];
  const selectedWords = () => characters.slice(...cursor.selection).join("");
  const selectedMention = () =>
    reachable.find(({ name, span }) => overlaps(span, cursor.selection) && name.trim() === selectedWords());
  const sentence = () => only ?? shown.find((span) => overlaps(span, cursor.selection)) ?? shown[0];

  function toMention(by) {
    const [own, start] = [selectedMention(), cursor.selection[0]];
    const beside =
      by > 0 ? reachable.find(({ span }) => span[0] >= start) : reachable.findLast(({ span }) => span[0] < start);
    const next = (own ? reachable[reachable.indexOf(own) + by] : beside) ?? reachable.at(by > 0 ? 0 : -1);
    if (next) text.select(next.span);
  }

  async function mark() {
    const span = cursor.selection;
    const type = await pickEntityType(selectedWords());
    if (type) await decide("mention", { document: uid, span, type });
  }

  function setHead(head) {
    cursor.head = head;
    update();
  }

  async function link(tail) {
    const { head } = cursor;
    if (!head) return setHead(tail);
    const relation = await pickRelation(head, tail);
    setHead(null);
    if (relation) await markLink({ head, type: relation, tail }, true);
  }

  function markLink({ head, type, tail }, right) {
    return decide("relation", { document: uid, head: head.span, relation: type, tail: tail.span, right });
  }

  function update() {
    const [mention, own, { head }] = [selectedMention(), sentence(), cursor];
    const move = (key, label, action) => keyButton(key, label, action, { repeats: true });
    const unmark = () => decide("mention", { document: uid, span: mention.span, type: mention.type, right: false });
    const finish = () => decide("finish", { document: uid, span: own }, (decision) => onFinish(decision, own));
    text.outline(head?.span);
    text.emphasise(own);
    fill(
      controls,
      h(
        "div",
        { class: "tools moves" },
        move("ArrowLeft", "Left", () => text.step(-1)),
        move("ArrowRight", "Right", () => text.step(1)),
        move("ShiftArrowLeft", "Select left", () => text.stretch(-1)),
        move("ShiftArrowRight", "Select right", () => text.stretch(1)),
        move("p", "Previous mention", () => toMention(-1)),
        move("n", "Next mention", () => toMention(1)),
      ),
      h(
        "div",
        { class: "tools" },
        keyButton("m", mention ? "Change type" : "Mark mention", mark),
        keyButton("x", "Unmark", unmark, { disabled: !mention }),
        keyButton("l", head ? "Link to here" : "Link from here", () => link(mention), {
          disabled: !mention || String(mention.span) === String(head?.span),
        }),
        head && keyButton("Escape", "Cancel link", () => setHead(null)),
        keyButton("f", "Finish sentence", finish, { class: "yes" }),
        tools,
      ),
      head && note("Linking from ", chip(head.name, head.type), ". Select the other mention, and press L again."),
    );
    showLinks(reading.links.filter((one) => overlaps(one.head.span, own) || overlaps(one.tail.span, own)));
  }

  function showLinks(links) {
    const current = Math.min(cursor.link ?? 0, links.length - 1);
    const choose = (at) => {
      cursor.link = (at + links.length) % links.length;
      showLinks(links);
    };
    const row = (one, at) =>
      h(
        "li",
        { class: at === current && "current", onclick: at !== current && (() => choose(at)) },
        h(
          "span",
          null,
          chip(one.head.name, one.head.type),
          h("span", { class: "relation" }, h("bdi", null, one.type), one.symmetric ? " ↔" : " →"),
          chip(one.tail.name, one.tail.type),
          " ",
          h("small", null, [one.stance, one.accepted ? "accepted" : one.score?.toFixed(2)].filter(Boolean).join(" · ")),
        ),
        at === current &&
          h(
            "span",
            { class: "tools" },
            keyButton("a", "Accept", () => markLink(one, true), { class: "yes", disabled: one.accepted }),
            keyButton("r", "Reject", () => markLink(one, false), { class: "no" }),
            links.length > 1 && [
              keyButton("j", "↓", () => choose(at + 1), { repeats: true, "aria-label": "Next relation" }),
              keyButton("k", "↑", () => choose(at - 1), { repeats: true, "aria-label": "Previous relation" }),
            ],
          ),
      );
    fill(
      linkList,
      h("h2", null, "Relations in this sentence"),
      links.length ? h("ul", null, links.map(row)) : note("None."),
    );
    const chosen = linkList.querySelector(".current");
    if (chosen) chosen.parentElement.scrollTop = chosen.offsetTop - chosen.offsetHeight;
  }

  const firstOf = ([start]) => [start, start + 1];
  return {
    element: h("div", { class: "labeller" }, text.element, controls),
    links: linkList,
    start: () => text.select(cursor.selection ?? firstOf(only ?? shown[0])),
  };
}
