// Builds elements. A string always becomes a text node, so nothing that a document says can become markup.

export function h(tag, properties, ...children) {
  return described(document.createElement(tag), properties, children);
}

export function svg(tag, properties, ...children) {
  return described(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);
}

// Nested lists of children are flattened, and those that are false, null or undefined are left out.
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isGiven));
  return element;
}

function described(element, properties, children) {
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (!isGiven(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  return fill(element, children);
}

function isGiven(value) {
  return value !== false && value !== null && value !== undefined;
}

export function button(label, onclick, properties) {
  return h("button", { type: "button", onclick, ...properties }, label);
}

export function note(...children) {
  return h("p", { class: "quiet" }, children);
}

export function pageData() {
  return JSON.parse(document.getElementById("data").textContent);
}

const numberFormat = new Intl.NumberFormat("en");

export function figure(number) {
  return numberFormat.format(number);
}

export function counted(number, one, many = `${one}s`) {
  return `${figure(number)} ${number === 1 ? one : many}`;
}
