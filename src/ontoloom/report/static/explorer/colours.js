// A colour per entity type. Types get theirs in the order in which they are first asked for.
import { h } from "./dom.js";

const FIRST_HUES = [212, 28, 145, 330, 268, 50, 182, 0, 88, 240];
const GOLDEN_ANGLE = 137.5;
const hues = new Map();

export function hueOf(type) {
  if (!hues.has(type)) hues.set(type, FIRST_HUES[hues.size] ?? (hues.size * GOLDEN_ANGLE) % 360);
  return hues.get(type);
}

export function chip(name, type, href) {
  return h(href ? "a" : "span", { class: "chip", "--hue": hueOf(type), title: type, href }, h("bdi", null, name));
}
