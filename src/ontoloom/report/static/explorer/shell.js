// The frame around every view: title, tabs, search box, and the line for messages.
import { fill, h } from "./dom.js";
import { currentRoute, goTo, linkTo, refresh } from "./routes.js";

const SEARCH_PAUSE_MS = 120;
const MESSAGE_MS = 3500;

export const main = h("main");
export const searchBox = h("input", {
  id: "search",
  type: "search",
  placeholder: "Search",
  "aria-label": "Search",
  autocomplete: "off",
});
const tabBar = h("nav");
const messageLine = h("div", { id: "message", role: "status" });
let messageTimer;

// `tabs` are names with the views that they open; the first also stands for every view that has no tab.
// `tools` follow them.
export function startShell(tabs, tools = searchBox) {
  let pause;
  searchBox.addEventListener("input", () => {
    clearTimeout(pause);
    const text = searchBox.value.trim();
    const link = text ? linkTo("search", { text }) : linkTo("schema");
    pause = setTimeout(() => goTo(link, { replace: currentRoute().name === "search" }), SEARCH_PAUSE_MS);
  });
  fill(
    tabBar,
    tabs.map(([name, view]) => h("a", { href: linkTo(view) }, name)),
  );
  const heading = h("h1", null, h("a", { href: "#" }, document.body.dataset.title));
  document.body.append(h("header", null, heading, tabBar, tools), main, messageLine);
  addEventListener("hashchange", refresh);
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    tell(event.reason.message, { isError: true });
  });
  return refresh();
}

export function present(content) {
  const { name, parameters } = currentRoute();
  const own = tabBar.querySelector(`[href="${linkTo(name)}"]`) ?? tabBar.firstChild;
  for (const tab of tabBar.children) tab.setAttribute("aria-current", tab === own ? "page" : "false");
  if (document.activeElement !== searchBox) searchBox.value = name === "search" ? (parameters.text ?? "") : "";
  if (main.firstChild === content) return;
  if (main.dataset.view !== name) scrollTo(0, 0);
  fill(main, content).dataset.view = name;
}

// An error stays until the next message, or a click on it.
export function tell(content, { isError = false } = {}) {
  clearTimeout(messageTimer);
  fill(messageLine, h("p", { class: isError && "error", onclick: () => isError && fill(messageLine) }, content));
  if (!isError) messageTimer = setTimeout(() => fill(messageLine), MESSAGE_MS);
}
