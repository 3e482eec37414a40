// Sends a form in the background, as action=autosave. The server answers with a list of `problems`
// and the hidden `fields` that change with a save, and the form then gets a "saved" event.
import { csrfToken, request, Unreachable } from "./network.js";

const PAUSE = 1500, LONGEST_WAIT = 4000, RETRY = 5000;

export function formData(form) {
  const body = new FormData(form);
  body.set("csrfmiddlewaretoken", csrfToken());
  for (const input of form.querySelectorAll("[type=file], [data-not-kept]")) body.delete(input.name);
  return body;
}

// `sending` is told of each attempt, and returns what to call once all of it is stored.
export function autosave(form, { say, sending }) {
  let state = "", waitingSince = null, timer, running = null, pressed, isLeaving = false;
  const report = (next, problems) => say((state = next), problems);
  const isStuck = () => !isLeaving && !["", "saving", "saved"].includes(state);

  function schedule(delay) {
    waitingSince ??= Date.now();
    clearTimeout(timer);
    timer = setTimeout(save, delay);
  }

  // One at a time, so that an older save never arrives after a newer one.
  async function save() {
    clearTimeout(timer);
    while (running) await running;
    if (waitingSince === null || isLeaving) return;
    waitingSince = null;
    await (running = send().catch(failed).finally(() => (running = null)));
  }

  async function send() {
    const body = formData(form), stored = sending();
    body.set("action", "autosave");
    const { data, redirected, url, ok } = await request(location.pathname, { method: "POST", body, keepalive: document.hidden });
    if (!data?.problems) {
      if (ok && !redirected) throw new Unreachable(); // A venue's sign-in page.
      report(url.includes("/login/") ? "signedOut" : "shutOut");
      return schedule(RETRY);
    }
    for (const [name, value] of Object.entries(data.fields)) form.elements[name].value = value;
    if (data.problems.length) report("refused", data.problems);
    else {
      stored();
      report(waitingSince === null ? "saved" : "saving");
    }
    form.dispatchEvent(new CustomEvent("saved", { detail: data }));
  }

  function failed(error) {
    if (!(error instanceof Unreachable)) return report("refused");
    report("offline");
    schedule(RETRY);
  }

  // With no network, leaving would swap the form for the browser's error page.
  form.addEventListener("click", ({ target }) => (pressed = target.closest("[type=submit]") ?? pressed));
  form.addEventListener("submit", async (event) => {
    if (!isLeaving && (running || state === "offline" || !navigator.onLine)) {
      event.preventDefault();
      if (!running) waitingSince ??= Date.now();
      await (running ?? save());
      if (state === "offline" || isLeaving) return;
      // The save may have drawn the button afresh, or done away with it.
      const isTwin = ({ name, value }) => name === pressed.name && value === pressed.value;
      const button = pressed.isConnected ? pressed : [...form.querySelectorAll("[type=submit]")].find(isTwin);
      isLeaving = Boolean(button);
      return setTimeout(() => button?.click());
    }
    isLeaving = true;
  });
  document.addEventListener("visibilitychange", () => document.hidden && save());
  addEventListener("online", save);

  function soon() {
    isLeaving = false; // It may have been stopped.
    if (!isStuck() && state !== "saving") report("saving");
    schedule(Math.min(PAUSE, (waitingSince ?? Date.now()) + LONGEST_WAIT - Date.now()));
  }

  return { soon, isStuck };
}
