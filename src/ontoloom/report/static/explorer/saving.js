// Files that the page makes for the user to keep.
import { button, h } from "./dom.js";

const IMAGE_MARGIN = 16;
const MAX_CANVAS_SIDE = 16000;

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function imageButtons(place, name) {
  const saveSvg = () => download(`${name}.svg`, new Blob([standalone(place)], { type: "image/svg+xml" }));
  return [button("Save SVG", saveSvg), button("Save PNG", async () => download(`${name}.png`, await rastered(place)))];
}

function standalone(place) {
  const copy = place.querySelector("svg").cloneNode(true);
  for (const link of copy.querySelectorAll("[href]")) link.removeAttribute("href");
  // A name may hold control characters, which XML does not allow.
  return new XMLSerializer().serializeToString(copy).replace(/[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g, " ");
}

async function rastered(place) {
  const image = h("img", { src: `data:image/svg+xml,${encodeURIComponent(standalone(place))}` });
  await image.decode();
  const [width, height] = [image.width + 2 * IMAGE_MARGIN, image.height + 2 * IMAGE_MARGIN];
  const scale = Math.min(2, MAX_CANVAS_SIDE / height);
  const canvas = h("canvas", { width: Math.round(width * scale), height: Math.round(height * scale) });
  const pen = canvas.getContext("2d");
  pen.scale(scale, scale);
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, width, height);
  pen.drawImage(image, IMAGE_MARGIN, IMAGE_MARGIN);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
