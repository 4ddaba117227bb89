// Every key stands for a button that shows it, so the keyboard and the mouse can do the same things.
import { button, h } from "./dom.js";

const KEY_SIGNS = { ArrowLeft: "←", ArrowRight: "→", ShiftArrowLeft: "⇧←", ShiftArrowRight: "⇧→", Escape: "Esc" };

// A key that is held down presses its button again only if that `repeats`: no one decides on what they have not seen.
export function keyButton(key, label, onclick, { repeats = false, ...properties } = {}) {
  const content = [h("kbd", { "aria-hidden": "true" }, KEY_SIGNS[key] ?? key.toUpperCase()), label];
  return button(content, onclick, { "data-key": key, "data-repeats": repeats, ...properties });
}

export function listenToKeys(searchBox) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    if (event.target.matches("textarea, select, input:not([type=checkbox], [type=range])")) {
      if (event.key === "Escape" || (event.key === "Enter" && event.target === searchBox)) {
        event.preventDefault();
        event.target.blur();
      }
      return;
    }
    const key = event.key.length === 1 ? event.key.toLowerCase() : `${event.shiftKey ? "Shift" : ""}${event.key}`;
    const pressed = [...document.querySelectorAll("[data-key]")].find(
      (own) => own.dataset.key === key && own.offsetParent,
    );
    if (!pressed && key !== "/") return;
    event.preventDefault();
    if (!pressed) searchBox.focus();
    else if (!event.repeat || pressed.dataset.repeats) pressed.click();
  });
}
