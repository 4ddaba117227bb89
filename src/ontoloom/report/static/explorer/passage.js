// A stretch of a document in which words are selected, by keys or by the pointer.
import { fill, h } from "./dom.js";
import { highlighted } from "./highlight.js";

const UNSPACED = "[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}]";
const WORD_OR_GAP = new RegExp(`\\s+|(?:(?!${UNSPACED})[\\p{L}\\p{N}]\\p{M}*)+|\\S\\p{M}*`, "gu");

export function overlaps(one, other) {
  return one[0] < other[1] && other[0] < one[1];
}

// `parts` have a `span` and a `class`, and follow each other. `onSelect` is told each selected span.
export function passage(characters, parts, mentions, onSelect) {
  const words = [];
  let [anchor, focus, isDragging] = [0, 0, false];

  // Words are cut at the bounds of mentions too, so that every mention can be selected exactly.
  function wordsIn(from, to) {
    let start = from;
    return characters
      .slice(from, to)
      .join("")
      .match(WORD_OR_GAP)
      .map((text) => {
        const span = [start, (start += [...text].length)];
        if (!text.trim()) return text;
        words.push({ span, element: h("span", { class: "word", "data-at": words.length }, text) });
        return words.at(-1).element;
      });
  }

  const element = h("p", { class: "labelled passage", dir: "auto" });
  fill(
    element,
    parts.map((part) => h("span", { class: part.class }, highlighted(characters, part.span, mentions, wordsIn))),
  );

  function selectWords(first, last) {
    if (!words.length) return;
    [anchor, focus] = [first, last].map((at) => Math.max(0, Math.min(at, words.length - 1)));
    const [low, high] = [Math.min(anchor, focus), Math.max(anchor, focus)];
    words.forEach((word, at) => word.element.classList.toggle("selected", low <= at && at <= high));
    words[focus].element.scrollIntoView({ block: "nearest" });
    onSelect([words[low].span[0], words[high].span[1]]);
  }

  function select([start, end]) {
    const first = Math.max(
      words.findIndex(({ span }) => span[1] > start),
      0,
    );
    selectWords(
      first,
      Math.max(
        first,
        words.findLastIndex(({ span }) => span[0] < end),
      ),
    );
  }

  const wordAt = (event) => event.target.closest(".word")?.dataset.at;
  element.addEventListener("pointerdown", (event) => {
    const at = wordAt(event);
    if (at === undefined) return;
    isDragging = true;
    const within = mentions.filter(({ span }) => overlaps(span, words[at].span));
    if (event.shiftKey) selectWords(anchor, Number(at));
    else if (within.length) select(within.at(-1).span);
    else selectWords(Number(at), Number(at));
  });
  element.addEventListener("pointerover", (event) => {
    isDragging &&= event.buttons === 1;
    if (isDragging && wordAt(event) !== undefined) selectWords(anchor, Number(wordAt(event)));
  });

  return {
    element,
    select,
    step(by) {
      const at = (by < 0 ? Math.min(anchor, focus) : Math.max(anchor, focus)) + by;
      selectWords(at, at);
    },
    stretch: (by) => selectWords(anchor, focus + by),
    emphasise(span) {
      parts.forEach((part, at) => element.children[at].classList.toggle("context", part.span !== span));
    },
    outline(span) {
      for (const word of words) word.element.classList.toggle("linking", Boolean(span) && overlaps(span, word.span));
    },
  };
}
