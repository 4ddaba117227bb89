// What is shown is named after the address's "#", so that the browser's history and bookmarks work.

const views = new Map();
let turn = 0;

export function linkTo(view, parameters = {}) {
  const query = String(new URLSearchParams(parameters));
  return `#${view}${query && `?${query}`}`;
}

export function currentRoute() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  return {
    name: views.has(name) ? name : [...views.keys()][0],
    parameters: Object.fromEntries(new URLSearchParams(query)),
  };
}

// A view fetches what it needs, and returns a function that puts it on the page. The first one added is the default.
export function addView(name, view) {
  views.set(name, view);
}

// Resolves once the view is on the page, or has been overtaken by a later one.
export async function refresh() {
  const { name, parameters } = currentRoute();
  const own = ++turn;
  document.body.setAttribute("aria-busy", "true");
  try {
    const show = await views.get(name)(parameters);
    if (own === turn) show();
  } finally {
    if (own === turn) document.body.removeAttribute("aria-busy");
  }
}

export function goTo(link, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", link);
  return refresh();
}
