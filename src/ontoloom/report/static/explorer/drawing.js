// Draws labelled arrows between boxes. Each arrow has a row of its own and rows that share a box lie together, so no
// line crosses another and no label covers one, however many there are. Styles are attributes: a saved image has them.
import { hueOf } from "./colours.js";
import { h, svg } from "./dom.js";
import { STANCE_COLOURS, isSetApart } from "./stance.js";

const FONT = 'system-ui, "Segoe UI", Helvetica, Arial, sans-serif';
const INK = "#1c2430";
const ROW_HEIGHT = 27;
const BOX_HEIGHT = 26;
const PAIR_GAP = 5;
const TREE_GAP = 12;
const ARROW_LENGTH = 9;
const MAX_LABEL_LINES = 4;
const MAX_NAME_DEPTH = 150;
// The least weight that gets the full width, so that facts from one document each look thin.
const THICKEST_WEIGHT = 8;
const SIGNS = { right: "→", left: "←", both: "↔" };
const ruler = document.createElement("canvas").getContext("2d");

// An arrow has `left` and `right` ({key, name, type, href}), `label`, `detail`, `weight`, `current`, `stance`,
// `href` or `onclick`, and `points`: "right", "left" or "both". The drawing follows its place's width.
export function drawing(arrows, description) {
  const frame = h("div", { class: "drawing" });
  const trees = [...Map.groupBy(arrows.map(withStance), ({ left }) => left.key).values()].map((own) => [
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

function withStance(arrow) {
  return isSetApart(arrow.stance) ? { ...arrow, label: `${arrow.stance}: ${arrow.label}` } : arrow;
}

function forest(trees, width, description) {
  const arrows = trees.flat(2);
  const size = width < 480 ? 11.5 : 13;
  const widest = (side) => Math.max(...arrows.map((arrow) => textWidth(arrow[side].name, size, 600))) + 16;
  const [leftWidth, rightWidth] = ["left", "right"].map((side) => Math.min(widest(side), width * 0.27));
  const [from, to] = [leftWidth + 1, width - rightWidth - 1];
  const bend = Math.max(10, (width - 300) * 0.15);
  const flat = [from + ARROW_LENGTH + bend, to - ARROW_LENGTH - bend * 0.7];
  const layout = { size, from, to, flat, most: Math.max(THICKEST_WEIGHT, ...arrows.map(({ weight }) => weight)) };
  const parts = [];
  let y = 2;
  for (const tree of trees) {
    const pairs = tree.map((pair) => {
      const rows = pair.map((arrow) => {
        const lines = labelLines(arrow, flat[1] - flat[0] - 10, size);
        const height = ROW_HEIGHT + (lines.length - 1) * (size + 1);
        y += height;
        return { arrow, lines, height, y: y - height / 2 };
      });
      y += PAIR_GAP;
      return rows;
    });
    const left = placed(pairs.flat(), bend);
    for (const rows of pairs) {
      const right = placed(rows, bend);
      parts.push(rows.map((row) => arrowOf(row, left.meet(row.y), right.meet(row.y), layout)));
      parts.push(boxOf(rows[0].arrow.right, to, rightWidth, right, size));
    }
    parts.push(boxOf(tree[0][0].left, 1, leftWidth, left, size));
    y += TREE_GAP;
  }
  const height = Math.ceil(y - TREE_GAP);
  const properties = { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT, "font-size": size };
  return svg("svg", { ...properties, role: "group", "aria-label": description }, parts);
}

// A box grows with its rows. Each arrow meets it at a height of its own, and none has to climb steeply to get there.
function placed(rows, bend) {
  const reach = rows.at(-1).y - rows[0].y;
  const middle = rows[0].y + reach / 2;
  const spread = Math.max(0.45, 1 - (3 * bend) / reach);
  return { middle, height: BOX_HEIGHT + reach * spread, meet: (y) => middle + (y - middle) * spread };
}

function labelLines({ label, detail }, room, size) {
  const besideDetail = room - (detail ? textWidth(` ${detail}`, size) : 0);
  const lines = wrapped(label, room, size, 400, MAX_LABEL_LINES);
  if (textWidth(lines.at(-1), size) <= besideDetail) return lines;
  return wrapped(label, besideDetail, size, 400, MAX_LABEL_LINES);
}

function arrowOf({ arrow, lines, height, y }, startY, endY, { size, from, to, flat, most }) {
  const hue = hueOf((arrow.points === "left" ? arrow.right : arrow.left).type);
  const colour = STANCE_COLOURS[arrow.stance] ?? `hsl(${hue}, 52%, ${arrow.current ? 32 : 60}%)`;
  const stroke = 1.2 + 4.8 * Math.sqrt(arrow.weight / most);
  const start = from + (arrow.points === "right" ? 0 : ARROW_LENGTH);
  const end = to - (arrow.points === "left" ? 0 : ARROW_LENGTH);
  const curve = (x1, y1, x2, y2) => `C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;
  const d = `M${start} ${startY}${curve(start, startY, flat[0], y)}H${flat[1]}${curve(flat[1], y, end, endY)}`;
  const wing = 3.4 + stroke / 3;
  const tip = (x, base, at) => svg("path", { d: `M${x} ${at}L${base} ${at - wing}V${at + wing}Z`, fill: colour });
  const detail = arrow.detail ? ` ${arrow.detail}` : "";
  const pill = Math.max(...lines.with(-1, lines.at(-1) + detail).map((line) => textWidth(line, size))) + 14;
  const middle = (flat[0] + flat[1]) / 2;
  const label = lines.with(-1, [lines.at(-1), svg("tspan", { "fill-opacity": 0.7 }, detail)]);
  return svg(
    arrow.href ? "a" : "g",
    { class: "arrow", href: arrow.href, onclick: arrow.onclick, "aria-current": arrow.current && "true" },
    svg("title", null, `${arrow.left.name} ${SIGNS[arrow.points]} ${arrow.right.name}: ${arrow.label}`),
    svg("rect", { x: from, y: y - height / 2, width: to - from, height, fill: "none", "pointer-events": "all" }),
    svg("path", {
      class: "line",
      d,
      fill: "none",
      stroke: colour,
      "stroke-width": stroke.toFixed(1),
      "stroke-dasharray": isSetApart(arrow.stance) && "6 5",
    }),
    arrow.points !== "left" && tip(to, end, endY),
    arrow.points !== "right" && tip(from, start, startY),
    svg("rect", {
      class: "pill",
      x: middle - pill / 2,
      y: y - height / 2 + 3,
      width: pill,
      height: height - 6,
      rx: 10.5,
      fill: arrow.current ? colour : "#fff",
      stroke: colour,
    }),
    centred(label, middle, y, size, { fill: arrow.current ? "#fff" : (STANCE_COLOURS[arrow.stance] ?? INK) }),
  );
}

function boxOf({ name, type, href }, x, width, { middle, height }, size) {
  const hue = hueOf(type);
  // A long name is set smaller before it is cut.
  const linesAt = (own) => wrapped(name, width - 6, own, 600, Math.floor(Math.min(height, MAX_NAME_DEPTH) / (own + 2)));
  const fitting =
    [size, size - 1, size - 2].find((own) => !linesAt(own).some((line) => line.endsWith("…"))) ?? size - 2;
  // In a tall box the name stands near the top, where it is seen without scrolling.
  const nameY = Math.min(middle, middle - height / 2 + MAX_NAME_DEPTH);
  return svg(
    href ? "a" : "g",
    { class: "box", href },
    svg("title", null, name === type ? name : `${name} (${type})`),
    svg("rect", {
      x,
      y: middle - height / 2,
      width,
      height,
      rx: 7,
      fill: `hsl(${hue}, 82%, 90%)`,
      stroke: `hsl(${hue}, 55%, 66%)`,
    }),
    centred(linesAt(fitting), x + width / 2, nameY, fitting, { "font-weight": 600, "font-size": fitting, fill: INK }),
  );
}

function centred(lines, x, y, size, properties) {
  const baseline = (at) => y + size * 0.35 + (at - (lines.length - 1) / 2) * (size + 1);
  return lines.map((line, at) => svg("text", { x, y: baseline(at), "text-anchor": "middle", ...properties }, line));
}

function textWidth(text, size, weight = 400) {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

// Breaks between words, Chinese characters, and the parts of a name such as "GeneOrGeneProduct".
function wrapped(text, room, size, weight, most) {
  const lines = [""];
  for (const word of text.split(/(?<=[ _\p{sc=Han}-])|(?<=\p{Ll})(?=\p{Lu})/u)) {
    const isFull = lines.at(-1) && textWidth((lines.at(-1) + word).trim(), size, weight) > room;
    if (isFull && lines.length < most) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines.map((line) => shortened(line.trim(), room, size, weight));
}

function shortened(text, room, size, weight) {
  if (textWidth(text, size, weight) <= room) return text;
  const kept = [...text].slice(0, 120);
  while (kept.length > 1 && textWidth(`${kept.join("")}…`, size, weight) > room) kept.pop();
  return `${kept.join("")}…`;
}
