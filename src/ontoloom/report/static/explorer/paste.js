// The box to paste a text into, and what the model finds in it.
import { button, counted, figure, fill, h, note } from "./dom.js";
import { documentPicture } from "./labelled.js";
import { paneHead } from "./panes.js";
import { download, imageButtons } from "./saving.js";
import { post } from "./server.js";
import { present } from "./shell.js";
import { isSetApart } from "./stance.js";

export function pasteView(model) {
  const result = h("section", { id: "extracted", class: "sheet", hidden: true });
  const onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit.click();
  const field = h("textarea", {
    rows: 8,
    dir: "auto",
    "aria-label": "Text",
    placeholder: "Paste a text here",
    onkeydown,
  });
  const submit = button(
    [h("kbd", { "aria-hidden": "true" }, "Ctrl ↵"), "Extract"],
    async () => {
      submit.disabled = true;
      try {
        fill(result, extraction(await post("/extract", { text: field.value.toWellFormed() }))).hidden = false;
      } finally {
        submit.disabled = false;
      }
    },
    { class: "yes" },
  );
  const remark = h("span", { class: "quiet" }, "The model ", h("bdi", null, model), " reads it. Nothing is stored.");
  const element = h(
    "div",
    { class: "paste" },
    h("section", { class: "sheet" }, field, h("div", { class: "tools" }, submit, remark)),
    result,
  );
  return async () => () => {
    present(element);
    field.focus();
  };
}

function extraction(line) {
  const { entities = [], relations = [], relation_types = [], unread = [] } = line;
  const picture = documentPicture(line);
  const save = () =>
    download("extracted.jsonl", new Blob([`${JSON.stringify(line)}\n`], { type: "application/jsonl" }));
  const setApart = relations.filter(({ stance }) => isSetApart(stance)).length;
  const found =
    relation_types.length && !relations.length
      ? counted(relation_types.length, "relation type")
      : `${counted(entities.length, "entity", "entities")} and ${counted(relations.length, "relation")}` +
        (setApart ? ` (${figure(setApart)} negated or hedged)` : "");
  const foreign = unread.filter(({ language }) => language);
  const languages = [...new Set(foreign.map(({ language }) => language))].join(", ");
  return [
    paneHead(found, button("Download line", save), picture.querySelector("svg") && imageButtons(picture, "extracted")),
    foreign.length > 0 &&
      note(
        `${counted(foreign.length, "passage")} left unread, in a language that the model does not know (${languages}).`,
      ),
    unread.length > foreign.length && note("No facts are taken from the reference list."),
    picture,
  ];
}
