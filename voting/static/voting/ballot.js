// Sends each vote in the background and swaps in the parts of the page that it changes.
import { parse, request, Unreachable } from "../evenhand/network.js";

const form = document.querySelector("form.ballot");
let sending = Promise.resolve();

form.addEventListener("click", function vote(event) {
  const pressed = event.target.closest("[name=set]");
  if (!pressed) return;
  event.preventDefault();
  form.classList.add("saving");
  form.classList.remove("failed");
  const failed = (error) => {
    if (error instanceof Unreachable) {
      form.classList.add("failed");
      document.getElementById("problems").textContent = form.dataset.offline;
    } else {
      form.removeEventListener("click", vote); // The form works without this script.
      setTimeout(() => pressed.click());
    }
  };
  // One at a time, so that an older answer never replaces a newer one.
  const last = (sending = sending.then(() => send(pressed)).catch(failed).then(() => form.classList.toggle("saving", sending !== last)));
});

async function send(pressed) {
  const body = new URLSearchParams(new FormData(form));
  // A quick second + goes on from the answer to the first. A second "Vote" must not take it back.
  body.set("set", (pressed.matches(".step") ? document.getElementById(pressed.id) : pressed).value);
  const answer = parse(await request(location.pathname, { method: "POST", body, headers: { "Ballot-Parts": "1" } }));
  // A whole page means that the session or the pass has gone, and the page itself will say so.
  if (!answer.getElementById("left")) return location.reload();
  const focused = document.activeElement;
  for (const part of [...answer.body.children]) document.getElementById(part.id)?.replaceWith(part);
  if (!focused.isConnected) (document.getElementById(focused.id) ?? form.querySelector("summary")).focus({ preventScroll: true });
}

// After Back, the browser's own memory of the page may show another person's ballot.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
