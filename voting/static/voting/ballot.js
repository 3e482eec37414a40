// Sends each vote in the background and swaps in the parts of the page that it changes.

const PATIENCE = 15000;
const form = document.querySelector("form.ballot");
let sending = Promise.resolve();

form.addEventListener("submit", (event) => {
  event.preventDefault();
  form.classList.add("saving");
  // One at a time, so that an older answer never replaces a newer one.
  const last = (sending = sending
    .then(() => send(event.submitter))
    .catch(() => (document.getElementById("problems").textContent = form.dataset.offline))
    .then((failure) => form.classList.toggle("failed", Boolean(failure)))
    .then(() => form.classList.toggle("saving", sending !== last)));
});

async function send(pressed) {
  const body = new URLSearchParams(new FormData(form));
  // A quick second + goes on from the answer to the first. A second "Vote" must not take it back.
  body.set("set", (pressed.matches(".step") ? document.getElementById(pressed.id) : pressed).value);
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
