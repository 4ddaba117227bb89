// A picture of a document line: its text with the mentions marked, and its relations as arrows.
import { counted, h, note } from "./dom.js";
import { drawing } from "./drawing.js";
import { highlighted, mentionsOf } from "./highlight.js";
import { schemaArrows } from "./schema.js";

const MAX_PICTURED_CHARACTERS = 50_000;
const MAX_PICTURED_RELATIONS = 300;

export function documentPicture(line) {
  const characters = [...line.text];
  const end = Math.min(characters.length, MAX_PICTURED_CHARACTERS);
  const { entities = [], relations = [], relation_types = [] } = line;
  const box = (at) => {
    const { name, type, mentions: [span] = [] } = entities[at];
    return { key: at, type, name: name || (span ? characters.slice(...span).join("") : type) };
  };
  const arrows = relations.length
    ? relations.map(({ head, tail, type, score, stance, status, symmetric }) => ({
        left: box(head),
        right: box(tail),
        label: type,
        stance,
        detail: [status, score?.toFixed(2)].filter(Boolean).join(" · "),
        weight: 1,
        points: symmetric ? "both" : "right",
      }))
    : schemaArrows(relation_types.map(([head, relation, tail]) => ({ head, relation, tail })));
  return h(
    "div",
    { class: "picture" },
    h("p", { class: "labelled", dir: "auto" }, highlighted(characters, [0, end], mentionsOf(line))),
    end < characters.length && note(`${counted(characters.length - end, "more character")} not shown.`),
    arrows.length > 0 && drawing(arrows.slice(0, MAX_PICTURED_RELATIONS), "The document’s relations"),
    arrows.length > MAX_PICTURED_RELATIONS &&
      note(`${counted(arrows.length - MAX_PICTURED_RELATIONS, "more relation")} not drawn.`),
  );
}
