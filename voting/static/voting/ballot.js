// Sends each vote in the background and swaps in the parts of the page that it changes.

const PATIENCE = 15000;
const form = document.querySelector("form.ballot");
let sending = Promise.resolve();

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form, event.submitter));
  // One at a time, so that an older answer never replaces a newer one.
  sending = sending.then(() => send(body)).catch(() => {
    document.getElementById("problems").textContent = form.dataset.offline;
  });
});

async function send(body) {
  const options = { method: "POST", body, headers: { "Ballot-Parts": "1" }, signal: AbortSignal.timeout(PATIENCE) };
  const response = await fetch(location.pathname, options);
  if (response.status >= 500) throw new Error(response.statusText);
  const answer = new DOMParser().parseFromString(await response.text(), "text/html");
  // A whole page means that the session or the pass has gone, and the page itself will say so.
  if (!answer.getElementById("left")) return location.reload();
  const focused = document.activeElement;
  for (const part of [...answer.body.children]) document.getElementById(part.id)?.replaceWith(part);
  if (!focused.isConnected) (document.getElementById(focused.id) ?? form.querySelector("summary")).focus({ preventScroll: true });
}
