// Starts a picture in a notebook's cell.
import { chip } from "./colours.js";
import { counted, h, note, pageData } from "./dom.js";
import { drawing } from "./drawing.js";
import { documentPicture } from "./labelled.js";
import { listsOf, schemaArrows } from "./schema.js";

const MAX_CELL_HEIGHT = 720;

function schemaPicture(schema) {
  const { entity_types, relation_types, doubtful_relation_types: doubtful } = listsOf(schema);
  return h(
    "div",
    { class: "picture" },
    h(
      "p",
      { class: "chips" },
      entity_types.map(({ name }) => chip(name, name)),
    ),
    relation_types.length ? drawing(schemaArrows(relation_types), "The schema") : note("No relation types."),
    doubtful.length > 0 && note(`${counted(doubtful.length, "doubtful relation type")} not drawn.`),
  );
}

const given = pageData();
document.body.append(given.schema ? schemaPicture(given.schema) : documentPicture(given.document));
// Some notebooks keep a frame from reaching its own element. It then keeps its first height, and scrolls.
new ResizeObserver(() =>
  requestAnimationFrame(() => {
    const height = Math.min(document.documentElement.offsetHeight + 2, MAX_CELL_HEIGHT);
    window.frameElement?.style.setProperty("height", `${height}px`);
  }),
).observe(document.body);
