const form = document.querySelector("form");
const problem = document.querySelector("[role=alert]");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = JSON.stringify({ token: form.elements.token.value.trim() });
  try {
    const answer = await fetch("/login", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    if (answer.ok) location.replace("/");
    else problem.textContent = answer.status === 401 ? "That is not the token." : (await answer.json()).detail;
  } catch {
    problem.textContent = "The server does not answer.";
  }
});
