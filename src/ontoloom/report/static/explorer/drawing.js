// Draws labelled arrows between boxes. Each arrow has a row of its own and rows that share a box lie together, so no
// line crosses another and no label covers one, however many there are. Styles are attributes: a saved image has them.
import { hueOf } from "./colours.js";
import { h, svg } from "./dom.js";

const FONT = 'system-ui, "Segoe UI", Helvetica, Arial, sans-serif';
const INK = "#1c2430";
const ROW_HEIGHT = 27;
const BOX_HEIGHT = 26;
const PAIR_GAP = 5;
const TREE_GAP = 12;
const ARROW_LENGTH = 9;
const ruler = document.createElement("canvas").getContext("2d");

// An arrow has `left` and `right` ({key, name, type, href}), `label`, `detail`, `weight`, `current`,
// `href` or `onclick`, and `points`: "right", "left" or "both". The drawing follows its place's width.
export function drawing(arrows, description) {
  const frame = h("div", { class: "drawing" });
  const trees = [...Map.groupBy(arrows, ({ left }) => left.key).values()].map((own) => [
    ...Map.groupBy(own, ({ right }) => right.key).values(),
  ]);
  let drawnWidth = 0;
  const redraw = (width) => {
    if (width && width !== drawnWidth) frame.replaceChildren(forest(trees, (drawnWidth = width), description));
  };
  redraw(600);
  // The frame's own height follows from the drawing, so a strip without height is watched in its place.
  const gauge = h("div");
  new ResizeObserver(() => redraw(gauge.clientWidth)).observe(gauge);
  return h("div", null, gauge, frame);
}

function forest(trees, width, description) {
  const arrows = trees.flat(2);
  const size = width < 480 ? 11.5 : 13;
  const widest = (side) => Math.max(...arrows.map((arrow) => textWidth(arrow[side].name, size, 600))) + 18;
  const [leftWidth, rightWidth] = ["left", "right"].map((side) => Math.min(widest(side), width * 0.27));
  const bend = Math.max(14, (width - 300) * 0.17);
  const layout = {
    size,
    bend,
    from: leftWidth + 1,
    to: width - rightWidth - 1,
    most: Math.max(...arrows.map(({ weight }) => weight)),
  };
  const lines = [];
  const boxes = [];
  let y = 2;
  for (const tree of trees) {
    const height = tree.flat().length * ROW_HEIGHT + (tree.length - 1) * PAIR_GAP;
    const leftY = y + height / 2;
    for (const pair of tree) {
      const rightY = y + (pair.length * ROW_HEIGHT) / 2;
      lines.push(pair.map((arrow, at) => arrowOf(arrow, leftY, y + (at + 0.5) * ROW_HEIGHT, rightY, layout)));
      boxes.push(boxOf(pair[0].right, layout.to, rightY, rightWidth, pair.length, size));
      y += pair.length * ROW_HEIGHT + PAIR_GAP;
    }
    boxes.push(boxOf(tree[0][0].left, 1, leftY, leftWidth, tree.flat().length, size));
    y += TREE_GAP;
  }
  const height = y - TREE_GAP;
  const properties = { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT, "font-size": size };
  return svg("svg", { ...properties, role: "group", "aria-label": description }, lines, boxes);
}

// A box grows with its arrows, and each meets it at a height of its own, so that every arrowhead can be seen.
const SPREAD = 0.42;

function arrowOf(arrow, leftY, y, rightY, { size, bend, from, to, most }) {
  const hue = hueOf((arrow.points === "left" ? arrow.right : arrow.left).type);
  const colour = `hsl(${hue}, 58%, ${arrow.current ? 36 : 62}%)`;
  const stroke = 1.2 + 4.8 * Math.sqrt(arrow.weight / most);
  const [startY, endY] = [leftY, rightY].map((middle) => middle + (y - middle) * SPREAD);
  const start = from + (arrow.points === "right" ? 0 : ARROW_LENGTH);
  const end = to - (arrow.points === "left" ? 0 : ARROW_LENGTH);
  const [flatStart, flatEnd] = [from + ARROW_LENGTH + bend, to - ARROW_LENGTH - bend * 0.7];
  const curve = (x1, y1, x2, y2) => `C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;
  const d = `M${start} ${startY}${curve(start, startY, flatStart, y)}H${flatEnd}${curve(flatEnd, y, end, endY)}`;
  const wing = 3.4 + stroke / 3;
  const tip = (x, base, at) => svg("path", { d: `M${x} ${at}L${base} ${at - wing}V${at + wing}Z`, fill: colour });
  const detail = arrow.detail ? ` ${arrow.detail}` : "";
  const label = shortened(arrow.label, flatEnd - flatStart - 8 - textWidth(detail, size), size);
  const pill = textWidth(label + detail, size) + 16;
  const middle = (flatStart + flatEnd) / 2;
  return svg(
    arrow.href ? "a" : "g",
    { class: "arrow", href: arrow.href, onclick: arrow.onclick, "aria-current": arrow.current && "true" },
    svg("title", null, `${arrow.left.name} ${SIGNS[arrow.points]} ${arrow.right.name}: ${arrow.label}`),
    svg("rect", { x: from, y: y - ROW_HEIGHT / 2, width: to - from, height: ROW_HEIGHT, fill: "none", "pointer-events": "all" }),
    svg("path", { class: "line", d, fill: "none", stroke: colour, "stroke-width": stroke.toFixed(1) }),
    arrow.points !== "left" && tip(to, end, endY),
    arrow.points !== "right" && tip(from, start, startY),
    svg("rect", {
      class: "pill", x: middle - pill / 2, y: y - 10.5, width: pill, height: 21, rx: 10.5,
      fill: arrow.current ? colour : "#fff", stroke: colour,
    }),
    svg(
      "text",
      { x: middle, y: y + size * 0.35, "text-anchor": "middle", fill: arrow.current ? "#fff" : INK },
      label,
      svg("tspan", { "fill-opacity": 0.7 }, detail),
    ),
  );
}

const SIGNS = { right: "→", left: "←", both: "↔" };

function boxOf({ name, type, href }, x, y, width, rows, size) {
  const hue = hueOf(type);
  const height = BOX_HEIGHT + (rows - 1) * (ROW_HEIGHT + PAIR_GAP) * SPREAD;
  const lines = wrapped(name, width - 10, size, Math.floor(height / (size + 3)));
  return svg(
    href ? "a" : "g",
    { class: "box", href },
    svg("title", null, name === type ? name : `${name} (${type})`),
    svg("rect", { x, y: y - height / 2, width, height, rx: 7, fill: `hsl(${hue}, 82%, 90%)`, stroke: `hsl(${hue}, 55%, 66%)` }),
    lines.map((line, at) => {
      const baseline = y + size * 0.35 + (at - (lines.length - 1) / 2) * (size + 2);
      return svg("text", { x: x + width / 2, y: baseline, "text-anchor": "middle", "font-weight": 600, fill: INK }, line);
    }),
  );
}

function textWidth(text, size, weight = 400) {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

// Breaks between words, and between the parts of a name such as "GeneOrGeneProduct".
function wrapped(text, room, size, most) {
  const lines = [""];
  for (const word of text.split(/(?<=[ _-])|(?<=\p{Ll})(?=\p{Lu})/u)) {
    const isFull = lines.at(-1) && textWidth((lines.at(-1) + word).trim(), size, 600) > room;
    if (isFull && lines.length < most) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines.map((line) => shortened(line.trim(), room, size, 600));
}

function shortened(text, room, size, weight) {
  if (textWidth(text, size, weight) <= room) return text;
  const kept = [...text].slice(0, 120);
  while (kept.length > 1 && textWidth(`${kept.join("")}…`, size, weight) > room) kept.pop();
  return `${kept.join("")}…`;
}
