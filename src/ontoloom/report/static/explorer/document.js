// The view of one document, a page of sentences at a time.
import { figure, h, note } from "./dom.js";
import { keyButton } from "./keys.js";
import { fetchReading, labeller } from "./labeller.js";
import { paneHead } from "./panes.js";
import { progressPane } from "./progress.js";
import { goTo, linkTo, refresh } from "./routes.js";
import { present } from "./shell.js";
import { loadNames } from "./state.js";

const SENTENCES_PER_PAGE = 12;
let visit = { address: null };

// It opens at the offset `at`, or at the first mention with this `name`.
export async function documentView({ uid, at = 0, name }) {
  const [reading, progress] = await Promise.all([fetchReading(uid), progressPane(), loadNames()]);
  const { sentences, mentions } = reading;
  const title = h("bdi", null, reading.id ?? "unnamed text");
  const desk = (content, links) =>
    h("div", { class: "desk" }, h("section", { class: "sheet" }, content), h("aside", null, links, progress));
  if (!sentences.length) return () => present(desk([paneHead(title), note("This text is empty.")]));

  if (visit.address !== location.hash) {
    const start = Number(at) || 0;
    const mention = mentions.find((own) => (name ? own.name === name : own.span[0] === start));
    visit = { address: location.hash, cursor: { selection: mention?.span ?? [start, start + 1] } };
  }
  const { cursor } = visit;
  const current = Math.max(
    sentences.findLastIndex(([start]) => start <= cursor.selection[0]),
    0,
  );
  const first = current - (current % SENTENCES_PER_PAGE);
  const shown = sentences.slice(first, first + SENTENCES_PER_PAGE);
  const turnTo = (key, label, [start] = []) =>
    keyButton(key, label, () => goTo(linkTo("document", { uid, at: start }), { replace: true }), {
      disabled: start === undefined,
    });
  const pager = shown.length < sentences.length && [
    h("small", null, `Sentences ${figure(first + 1)}–${figure(first + shown.length)} of ${figure(sentences.length)}`),
    turnTo("[", "Earlier", sentences[first - SENTENCES_PER_PAGE]),
    turnTo("]", "Later", sentences[first + SENTENCES_PER_PAGE]),
  ];
  const onFinish = (_, sentence) => {
    const [start] = sentences[sentences.indexOf(sentence) + 1] ?? sentence;
    cursor.selection = [start, start + 1];
    return refresh();
  };
  const own = labeller(reading, { shown, cursor, onFinish });
  return () => {
    present(
      desk(
        [
          paneHead(
            title,
            pager,
            keyButton("b", "Back", () => history.back()),
          ),
          own.element,
        ],
        own.links,
      ),
    );
    own.start();
  };
}
