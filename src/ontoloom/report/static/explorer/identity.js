// Merging and splitting an entity, and the documents that it comes from.
import { chip } from "./colours.js";
import { decide } from "./decisions.js";
import { counted, h } from "./dom.js";
import { keyButton } from "./keys.js";
import { pick } from "./picker.js";
import { goTo, linkTo } from "./routes.js";
import { get } from "./server.js";

export async function identityActions(node) {
  const { sightings } = await get("/explorer/sightings", { entity: node.uid });
  const sources = [...new Map(sightings.map((own) => [own.document_uid, own])).values()];
  const link = (own) =>
    h("a", { href: linkTo("document", { uid: own.document_uid, name: own.name }) }, sourceName(own));
  return [
    h(
      "p",
      { class: "tools" },
      keyButton("m", "Merge into…", () => merge(node)),
      keyButton("x", "Split off…", () => split(node, sightings, sources), { disabled: sightings.length < 2 }),
    ),
    h(
      "details",
      null,
      h("summary", null, sources.length < node.documents ? `${sources.length} of its documents` : "Its documents"),
      h("p", { class: "chips quiet" }, sources.map(link)),
    ),
  ];
}

function sourceName(sighting) {
  return h("bdi", null, sighting.document ?? "unnamed text");
}

async function merge(node) {
  const into = await pick(
    `Merge “${node.name}” into`,
    async (q) => {
      const { entities } = await (q ? get("/search", { q, type: node.type }) : get("/entities", { type: node.type }));
      return entities
        .filter(({ uid }) => uid !== node.uid)
        .map(({ uid, name, type, documents }) => ({
          value: uid,
          content: [chip(name, type), h("small", null, counted(documents, "document"))],
        }));
    },
    `Search among the type ${node.type}`,
  );
  if (into)
    await decide("merge", { entity: node.uid, into }, () => goTo(linkTo("entity", { uid: into }), { replace: true }));
}

async function split(node, sightings, sources) {
  const names = [...new Set([...(node.other_names ?? []), ...sightings.map(({ name }) => name)])];
  const parts = [
    ...(names.length > 1 ? names : []).map((name) => ({ words: name, value: { name }, kind: "name, everywhere" })),
    ...(sources.length > 1 ? sources : []).map((own) => ({
      words: own.document ?? "unnamed text",
      value: { document: own.document_uid },
      kind: `document, as “${own.name}”`,
    })),
  ];
  const part = await pick(`Split off from “${node.name}”`, (text) =>
    parts
      .filter(({ words }) => words.toLowerCase().includes(text.toLowerCase()))
      .map(({ words, value, kind }) => ({ value, content: [h("bdi", null, words), h("small", null, kind)] })),
  );
  if (part) await decide("split", { entity: node.uid, ...part });
}
