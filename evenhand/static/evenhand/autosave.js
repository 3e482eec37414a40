// Sends a form in the background, as action=autosave, shortly after each change.
// The server answers with JSON that has a list of `problems`.

const PAUSE = 1500;
const RETRY = 5000;
const PATIENCE = 15000;

export function autosave(form, onSaved = () => {}) {
  const status = form.querySelector(".autosave");
  let unsaved = false;
  let leaving = false;
  let timer;
  let sending = null;

  const say = (text, trouble = false) => {
    status.textContent = text;
    status.classList.toggle("errorlist", trouble);
  };
  const schedule = (delay) => {
    clearTimeout(timer);
    timer = setTimeout(() => (sending ? schedule(PAUSE) : (sending = send().finally(() => (sending = null)))), delay);
  };

  async function send() {
    unsaved = false;
    say(status.dataset.saving);
    const body = formData(form);
    body.set("action", "autosave");
    try {
      const response = await fetch(location.pathname, { method: "POST", body, signal: AbortSignal.timeout(PATIENCE) });
      if (turnedAway(response)) return;
      const report = await response.json();
      const trouble = report.problems.length > 0;
      unsaved ||= trouble;
      say(trouble ? `${status.dataset.refused} ${report.problems.join(" ")}` : status.dataset.saved, trouble);
      onSaved(report);
    } catch {
      failed(status.dataset.offline);
    }
  }

  // A page in place of an answer means that the session, or the right to edit, has gone.
  function turnedAway(response) {
    const refusedPage = [403, 404].includes(response.status) && !response.headers.get("Content-Type").includes("json");
    if (!response.redirected && !refusedPage) return false;
    failed(response.url.includes("/accounts/login/") ? status.dataset.signedOut : status.dataset.shutOut);
    return true;
  }

  function failed(text) {
    unsaved = true;
    say(text, true);
    schedule(RETRY);
  }

  form.addEventListener("input", (event) => {
    if (event.target.matches("[type=file], [data-not-autosaved]")) return;
    unsaved = true;
    schedule(PAUSE);
  });

  // Leave the page only when the server is there and the session is alive, or the text would be
  // lost. Waiting also keeps an older autosave from arriving after this.
  form.addEventListener("submit", async (event) => {
    if (leaving) return;
    event.preventDefault();
    clearTimeout(timer);
    await sending;
    try {
      const probe = await fetch(location.pathname, { method: "HEAD", signal: AbortSignal.timeout(PATIENCE) });
      if (turnedAway(probe)) return;
      if (probe.status >= 500) return failed(status.dataset.offline);
    } catch {
      return failed(status.dataset.offline);
    }
    formData(form);
    leaving = true;
    form.requestSubmit(event.submitter);
  });

  addEventListener("pageshow", () => (leaving = false));
  addEventListener("beforeunload", (event) => {
    if ((unsaved || sending) && !leaving) event.preventDefault();
  });
}

// The form's text, with the CSRF token brought up to date: signing in again replaces it.
export function formData(form) {
  const token = form.elements.csrfmiddlewaretoken;
  token.value = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? token.value;
  const body = new FormData(form);
  for (const input of form.querySelectorAll("[type=file], [data-not-autosaved]")) body.delete(input.name);
  return body;
}
