// Talks to the server that sent the page.

const MAX_FETCHED_STATEMENTS = 500;

export function get(path, parameters = {}) {
  return answerTo(`${path}?${new URLSearchParams(parameters)}`);
}

export function post(path, body) {
  return answerTo(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
}

async function answerTo(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The server does not answer. Check that “ontoloom serve” still runs, and try again.");
  });
  if (response.ok) return response.json();
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(detail ?? `The server answered with status ${response.status}.`);
}

export const serverSource = {
  overview: () => get("/explorer/overview"),
  entity: (uid) => get(`/entities/${encodeURIComponent(uid)}`),
  facts: (query) => post("/explorer/facts", query),
  withStatements({ head, relation, tail }, count) {
    const statements = Math.min(count, MAX_FETCHED_STATEMENTS);
    return get("/explorer/fact", { head: head.uid, relation, tail: tail.uid, statements });
  },
};
