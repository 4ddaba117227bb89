// A schema's lists, its arrows for a drawing, and its file.
import { figure } from "./dom.js";

// The JSON leaves empty lists out.
export function listsOf({ entity_types = [], relation_types = [], doubtful_relation_types = [] }) {
  return { entity_types, relation_types, doubtful_relation_types };
}

export function tripleOf({ head, relation, tail }) {
  return [head, relation, tail];
}

export function keyOf(kind) {
  return JSON.stringify(tripleOf(kind));
}

export function schemaArrows(kinds, linkToKind = () => null, linkToType = () => null) {
  const end = (name) => ({ key: name, name, type: name, href: linkToType(name) });
  return kinds.map((kind) => ({
    left: end(kind.head),
    right: end(kind.tail),
    label: kind.relation,
    detail: kind.count && figure(kind.count),
    weight: kind.count || 1,
    points: kind.symmetric ? "both" : "right",
    href: linkToKind(kind),
  }));
}

export function schemaYaml(lists) {
  // JSON is YAML, but for the characters that YAML forbids or takes for the end of a line.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const value = (own) => JSON.stringify(own).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped);
  const entry = (kind) => Object.entries(kind).map(([name, own], at) => `${at ? " " : "-"} ${name}: ${value(own)}`);
  const parts = Object.entries(lists).map(([name, kinds]) => [
    `${name}:${kinds.length ? "" : " []"}`,
    kinds.map(entry),
  ]);
  return ["# Pass this file to --schema.", "version: 1", parts, ""].flat(Infinity).join("\n");
}
