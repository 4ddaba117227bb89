// The buttons with which a fact is judged.
import { decide, pickRelation } from "./decisions.js";
import { h } from "./dom.js";
import { placeOf } from "./facts.js";
import { keyButton } from "./keys.js";
import { goTo } from "./routes.js";
import { isSetApart } from "./stance.js";

export function verdictButtons(fact, then, { sampled = false } = {}) {
  const judge = (verdict, to) =>
    decide(
      "decide",
      { head: fact.head.uid, relation: fact.relation, tail: fact.tail.uid, verdict, to, sampled },
      (decision) => then(decision, verdict),
    );
  const retype = async () => {
    const to = await pickRelation(fact.head, fact.tail);
    if (to) await (to === fact.relation ? judge("accept") : judge("retype", to));
  };
  const isPlain = !isSetApart(fact.stance);
  return [
    keyButton("a", isPlain ? "Accept" : "Accept as a plain fact", () => judge("accept"), { class: "yes" }),
    keyButton("r", "Reject", () => judge("reject"), { class: "no" }),
    isPlain && !fact.symmetric && keyButton("v", "Reverse", () => judge("reverse")),
    isPlain && keyButton("t", "Retype", retype),
    keyButton("d", "Document", () => goTo(placeOf(fact.statements[0]))),
  ];
}

// In a list only the current fact shows its buttons, so the keys reach that one.
export function listedFactActions(fact, card) {
  const makeCurrent = () => {
    card.parentElement?.querySelector(".current")?.classList.remove("current");
    card.classList.add("current");
  };
  // The buttons move the cards, so under a pointer they must wait until its click has landed.
  let isPressed = false;
  card.addEventListener("pointerdown", () => (isPressed = true));
  card.addEventListener("focusin", () => isPressed || makeCurrent());
  card.addEventListener("focusout", (event) => (isPressed &&= card.contains(event.relatedTarget)));
  card.addEventListener(
    "click",
    () => {
      isPressed = false;
      makeCurrent();
    },
    { capture: true },
  );
  const moveTo = (other) => {
    other?.focus({ preventScroll: true });
    other?.scrollIntoView({ block: "nearest" });
  };
  const decided = (decision, verdict) => {
    card.classList.toggle("gone", verdict !== "accept");
    verdicts.replaceChildren(h("span", { class: "quiet" }, "Saved · ", h("bdi", null, decision.summary)));
    moveTo(card.nextElementSibling);
  };
  const verdicts = h("span", { class: "tools" }, verdictButtons(fact, decided));
  return h(
    "div",
    { class: "actions" },
    verdicts,
    h(
      "span",
      { class: "tools steps" },
      keyButton("j", "↓", () => moveTo(card.nextElementSibling), { repeats: true, "aria-label": "Next fact" }),
      keyButton("k", "↑", () => moveTo(card.previousElementSibling), { repeats: true, "aria-label": "Previous fact" }),
    ),
  );
}
