const SHOWN_CHARACTERS = 100_000;
const api = await (await fetch("/openapi.json")).json();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat(Infinity).filter((child) => child != null));
  return made;
}

const joined = (parts, between) => parts.flatMap((part, at) => (at ? [between, part] : [part]));
const nameOf = (schema) => schema.$ref.split("/").pop();
const resolved = (schema) => (schema.$ref ? api.components.schemas[nameOf(schema)] : schema);
const jsonOf = (part) => part?.content?.["application/json"]?.schema;
const prose = (text = "") => text.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));

function typeOf(schema) {
  if (schema.$ref) return element("a", { href: `#${nameOf(schema)}` }, nameOf(schema));
  if (schema.anyOf) return joined(schema.anyOf.map(typeOf), " or ");
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" or ");
  if (schema.prefixItems) return ["[", joined(schema.prefixItems.map(typeOf), ", "), "]"];
  if (schema.items) return ["list of ", typeOf(schema.items)];
  return schema.type ?? "anything";
}

function notesOn({ schema, required }) {
  const most = schema.maximum ?? schema.maxLength ?? schema.maxItems;
  const notes = [
    required && "Required.",
    schema.default != null && `Default ${JSON.stringify(schema.default)}.`,
    most != null && `At most ${most.toLocaleString("en")}.`,
    schema.description,
  ];
  return prose(notes.filter(Boolean).join(" "));
}

function table(fields) {
  const rows = fields.map((field) => [element("code", {}, field.name), typeOf(field.schema), notesOn(field)]);
  const body = rows.map((cells) => element("tr", {}, cells.map((cell) => element("td", {}, cell))));
  return rows.length ? element("table", {}, body) : null;
}

function fieldsOf({ properties = {}, required = [] }) {
  return Object.entries(properties).map(([name, schema]) => ({ name, schema, required: required.includes(name) }));
}

function exampleOf(schema) {
  const needed = fieldsOf(resolved(schema)).filter((field) => field.required);
  return Object.fromEntries(needed.map((field) => [field.name, field.schema.examples?.[0] ?? ""]));
}

async function sent(method, path, inputs, body) {
  const query = new URLSearchParams();
  for (const [parameter, { value }] of inputs) {
    if (parameter.in === "path") path = path.replace(`{${parameter.name}}`, encodeURIComponent(value));
    else if (value) query.append(parameter.name, value);
  }
  const target = query.size ? `${path}?${query}` : path;
  const answer = await fetch(target, { method, body, headers: body ? { "Content-Type": "application/json" } : {} });
  const text = await answer.text();
  const isJson = answer.headers.get("Content-Type") === "application/json";
  const shown = isJson ? JSON.stringify(JSON.parse(text), null, 2) : text;
  const cut = shown.length > SHOWN_CHARACTERS ? "\n…" : "";
  return `${method} ${target}\n${answer.status} ${answer.statusText}\n\n${shown.slice(0, SHOWN_CHARACTERS)}${cut}`;
}

function trial(method, path, parameters, schema) {
  const inputs = parameters.map((own) => [own, element("input", { name: own.name, required: own.required })]);
  const body = schema && element("textarea", { rows: 5, value: JSON.stringify(exampleOf(schema), null, 2) });
  const output = element("pre", { role: "status" });
  const onsubmit = async (event) => {
    event.preventDefault();
    output.textContent = await sent(method, path, inputs, body?.value).catch(() => "The server does not answer.");
  };
  const labels = inputs.map(([own, input]) => element("label", {}, own.name, input));
  if (body) labels.push(element("label", { className: "wide" }, "Body", body));
  return element("form", { onsubmit }, labels, element("button", {}, "Send"), output);
}

function endpoint({ method, path, description, parameters = [], requestBody, responses }) {
  const [body, answer] = [jsonOf(requestBody), jsonOf(responses[200])];
  return element(
    "details",
    {},
    element("summary", {}, element("b", {}, method), " ", element("code", {}, path), element("span", {}, prose(description))),
    table([...parameters, ...(body ? fieldsOf(resolved(body)) : [])]),
    answer?.$ref && element("p", {}, "Answers with ", typeOf(answer), "."),
    trial(method, path, parameters, body),
  );
}

const groups = {};
for (const [path, methods] of Object.entries(api.paths)) {
  for (const [method, operation] of Object.entries(methods)) {
    (groups[operation.tags?.[0] ?? "Other"] ??= []).push(endpoint({ ...operation, method: method.toUpperCase(), path }));
  }
}
const types = Object.entries(api.components.schemas)
  .sort(([one], [other]) => one.localeCompare(other))
  .map(([id, schema]) => [element("h3", { id }, id), element("p", {}, prose(schema.description)), table(fieldsOf(schema))]);

document.querySelector("#summary").textContent = `${api.info.summary} Version ${api.info.version}.`;
for (const [title, parts] of Object.entries({ ...groups, Types: types })) {
  document.querySelector("main").append(element("section", {}, element("h2", {}, title), parts));
}
