const search = document.getElementById("search");
const facts = [...document.querySelectorAll("article")].map((fact) => [fact, fact.textContent.toLowerCase()]);

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const [fact, text] of facts) fact.hidden = !words.every((word) => text.includes(word));
  for (const section of document.querySelectorAll("section")) {
    section.hidden = !section.querySelector("article:not([hidden])");
  }
  document.getElementById("no-match").hidden = facts.some(([fact]) => !fact.hidden);
}

search?.addEventListener("input", filter);
// A relation in the drawing must lead to its facts even when the filter has hidden them.
document.querySelector("svg")?.addEventListener("click", () => {
  search.value = "";
  filter();
});
