// The explorer's left side: the schema, or one entity's neighbourhood.
import { chip } from "./colours.js";
import { button, counted, figure, h, note } from "./dom.js";
import { drawing } from "./drawing.js";
import { idOf } from "./facts.js";
import { linkTo, refresh } from "./routes.js";
import { download, imageButtons } from "./saving.js";
import { keyOf, schemaArrows, schemaYaml } from "./schema.js";
import { state, tickedSchema } from "./state.js";

const FIRST_ARROWS = 18;
const MAX_ARROWS = 500;
let drawsAll = false;

export function paneHead(title, ...tools) {
  return h("div", { class: "pane-head" }, h("h2", null, title), h("div", { class: "tools" }, tools));
}

// With a `type`, only its relations are drawn. `current` is the relation type whose facts are shown.
export function schemaPane({ type, current }) {
  const ticked = tickedSchema();
  const isDoubtful = !state.overview.lists.relation_types.length;
  const kinds = (isDoubtful ? ticked.doubtful_relation_types : ticked.relation_types).filter(
    ({ head, tail }) => !type || head === type || tail === type,
  );
  const isCurrent = (kind) => Boolean(current) && keyOf(kind) === keyOf(current);
  const drawn = kinds.filter((kind, at) => at < (drawsAll ? MAX_ARROWS : FIRST_ARROWS) || isCurrent(kind));
  const arrows = schemaArrows(
    drawn,
    ({ head, relation, tail }) => linkTo("kind", { head, relation, tail, ...(type && { type }) }),
    (name) => linkTo("type", { type: name }),
  ).map((arrow, at) => ({ ...arrow, current: isCurrent(drawn[at]) }));
  const picture = arrows.length > 0 && drawing(arrows, "The schema: entity types, and the relations between them");
  const name = document.body.dataset.title;
  const save = () =>
    download(`${name}.edited.schema.yaml`, new Blob([schemaYaml(tickedSchema())], { type: "text/yaml" }));
  const toggle = () => {
    drawsAll = !drawsAll;
    refresh();
  };
  return [
    paneHead(
      type ? ["Schema of ", chip(type, type)] : "Schema",
      button("Download schema", save),
      picture && imageButtons(picture, `${name}.schema`),
    ),
    picture || note("No relation type to draw."),
    picture &&
      note(
        isDoubtful && "All of these types are doubtful. ",
        "Choose an arrow for its facts, or a type for its relations. ",
        drawn.length < kinds.length &&
          `These are the ${figure(drawn.length)} most frequent of ${figure(kinds.length)} relation types. `,
        kinds.length > FIRST_ARROWS && [button(drawsAll ? "Draw fewer" : "Draw all", toggle, { class: "link" }), " "],
        type && h("a", { href: linkTo("schema") }, "Whole schema"),
      ),
  ];
}

export function entityPane(node, { facts, more }, reveal, actions) {
  const end = ({ uid, name, type }) => ({ key: uid, name, type, href: linkTo("entity", { uid }) });
  const arrows = facts.map((fact) => {
    const isHead = fact.head.uid === node.uid;
    return {
      left: { ...end(node), href: null },
      right: end(isHead ? fact.tail : fact.head),
      label: fact.relation,
      stance: fact.stance,
      weight: fact.documents,
      points: fact.symmetric ? "both" : isHead ? "right" : "left",
      onclick: () => reveal(idOf(fact)),
    };
  });
  const picture = arrows.length > 0 && drawing(arrows, `The neighbours of ${node.name}`);
  const names = node.other_names ?? [];
  return [
    paneHead(h("bdi", null, node.name), picture && imageButtons(picture, "neighbourhood")),
    h(
      "p",
      { class: "about" },
      chip(node.type, node.type, linkTo("type", { type: node.type })),
      ` ${counted(node.mentions, "mention")} in ${counted(node.documents, "document")}`,
      node.id && [" · ", h("code", null, node.id)],
    ),
    names.length > 0 &&
      h(
        "p",
        { class: "about names" },
        "Also called ",
        names.map((name, at) => [at > 0 && " · ", h("bdi", null, name)]),
      ),
    actions,
    picture,
    note(
      more && `Its ${facts.length} best-supported facts are drawn. `,
      h("a", { href: linkTo("schema") }, "Back to the schema"),
    ),
  ];
}
