// A dialog in which the user narrows a list by typing, and chooses from it.
import { button, fill, h, note } from "./dom.js";

const MAX_OPTIONS = 50;

// `optionsFor(text)` gives options, or a promise of them: {content, value}. Resolves to a value, or null if cancelled.
export function pick(title, optionsFor, placeholder = "Type to narrow the list") {
  return new Promise((resolve) => {
    let [options, at, latest] = [[], 0, null];
    const list = h("ul", { id: "options", role: "listbox" });
    const field = h("input", {
      type: "text",
      role: "combobox",
      "aria-label": title,
      "aria-controls": "options",
      "aria-expanded": "true",
      autocomplete: "off",
      placeholder,
      oninput: search,
      onkeydown,
    });
    const help = h(
      "div",
      { class: "pane-head" },
      note("↑ ↓ to move, Enter to choose"),
      button("Cancel", () => end(null)),
    );
    const dialog = h(
      "dialog",
      { "aria-label": title, oncancel: () => end(null) },
      h("h2", null, title),
      field,
      list,
      help,
    );

    function end(value) {
      dialog.close();
      dialog.remove();
      resolve(value);
    }

    function draw() {
      const item = ({ content, value }, own) =>
        h(
          "li",
          { id: `option-${own}`, role: "option", "aria-selected": String(own === at), onclick: () => end(value) },
          content,
        );
      fill(list, options.map(item));
      field.setAttribute("aria-activedescendant", `option-${at}`);
      list.children[at]?.scrollIntoView({ block: "nearest" });
    }

    function search() {
      const own = (latest = Promise.resolve(optionsFor(field.value.trim())).then((found) => {
        if (own !== latest) return;
        [options, at] = [found.slice(0, MAX_OPTIONS), 0];
        draw();
      }));
    }

    async function onkeydown(event) {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      // An input method, as for Chinese, has its own use for these keys.
      if (event.isComposing || !(step || event.key === "Enter")) return;
      event.preventDefault();
      // A quick typist must get the answer to what was typed, not the list from before it.
      await latest;
      if (!options.length) return;
      if (!step) return end(options[at].value);
      at = (at + step + options.length) % options.length;
      draw();
    }

    document.body.append(dialog);
    dialog.showModal();
    search();
  });
}

// One of `names`, or a new one. A whole name comes first, then those that start so.
export function pickName(title, names, show = (name) => h("bdi", null, name)) {
  const known = [...new Set(names)];
  return pick(
    title,
    (text) => {
      const typed = text.toLowerCase();
      const rank = (name) => (name.toLowerCase() === typed) + name.toLowerCase().startsWith(typed);
      const found = known
        .filter((name) => name.toLowerCase().includes(typed))
        .sort((one, other) => rank(other) - rank(one));
      const options = found.slice(0, MAX_OPTIONS - 1).map((name) => ({ content: show(name), value: name }));
      return text && !known.includes(text)
        ? [...options, { content: ["New: ", h("b", null, text)], value: text }]
        : options;
    },
    "Type a known name, or a new one",
  );
}
