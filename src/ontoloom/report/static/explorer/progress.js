// What a review has come to: the precision that its sample gives, and its last decisions.
import { undo } from "./decisions.js";
import { button, counted, figure, h, note } from "./dom.js";
import { linkTo } from "./routes.js";
import { get } from "./server.js";

export async function progressPane() {
  const { decisions, total, estimate } = await get("/review/progress");
  const row = ({ number, summary }) =>
    h(
      "li",
      null,
      h("bdi", null, summary),
      button("Undo", () => undo(number), { class: "link" }),
    );
  return h(
    "section",
    { class: "sheet" },
    h("h2", null, "Precision"),
    estimate
      ? precision(estimate)
      : note("Judge a ", h("a", { href: linkTo("review", { queue: "sample" }) }, "random sample"), " to measure it."),
    h("h2", null, "Decisions ", h("small", null, figure(total))),
    total ? h("ul", { class: "decisions" }, decisions.map(row)) : note("None yet. Each is saved in the graph at once."),
  );
}

function precision({ precision: share, low, high, sampled }) {
  const percent = (own) => `${Math.round(100 * own)}%`;
  return h(
    "div",
    { id: "precision" },
    h("b", null, percent(share)),
    h("div", { class: "interval", "--low": low, "--high": high, "--share": share }),
    note(`95% interval: ${percent(low)} to ${percent(high)}, from ${counted(sampled, "sampled fact")}.`),
  );
}
