// Text with its mentions marked. Offsets count code points, so a text comes as the list that `[...text]` gives.
import { hueOf } from "./colours.js";
import { h } from "./dom.js";

// `marks` have a span and a type. Where they overlap, the shortest shows. `draw` gives a piece's content.
export function highlighted(characters, [start, end], marks, draw = (from, to) => characters.slice(from, to).join("")) {
  const starting = Map.groupBy(
    marks.filter(({ span }) => span[0] < end && start < span[1]),
    ({ span }) => Math.max(span[0], start),
  );
  const ends = [...starting.values()].flat().map(({ span }) => Math.min(span[1], end));
  const cuts = [...new Set([start, end, ...starting.keys(), ...ends])].sort((one, other) => one - other);
  const length = ({ span }) => span[1] - span[0];
  let open = [];
  return cuts.slice(1).map((to, at) => {
    const from = cuts[at];
    open = [...open.filter(({ span }) => span[1] > from), ...(starting.get(from) ?? [])];
    const [mark] = open.sort((one, other) => length(one) - length(other));
    if (!mark) return draw(from, to);
    const label = open
      .filter(({ span }) => span[1] === to)
      .map(({ type }) => type)
      .join(" / ");
    return h("mark", { "--hue": hueOf(mark.type), title: mark.type, "data-label": label || null }, draw(from, to));
  });
}

export function mentionsOf(line) {
  return (line.entities ?? []).flatMap(({ type, mentions = [] }) => mentions.map((span) => ({ type, span })));
}
