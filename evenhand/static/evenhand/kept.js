// Keeps what is typed into a form that includes parts/kept.html, from the first keystroke until
// the server has it. A form marked data-autosave is also sent in the background.
import { autosave } from "./autosave.js";
import * as copies from "./copies.js";
import { fieldsOf, inWords, read, readAsServed, same, write } from "./fields.js";
import { csrfToken } from "./network.js";

// Blind to spaces and commas, which the server tidies.
const digest = (texts) => [...texts.join("|").replace(/[\s,]/g, "")].reduce((sum, char) => (sum * 31 + char.codePointAt(0)) | 0, 0);
const digests = (values) => Object.fromEntries(Object.entries(values).map(([name, texts]) => [name, [digest(texts)]]));

function keep(part) {
  const form = part.closest("form"), [restored, status, offer] = part.querySelectorAll(".restored, .saving-state, template");
  const address = new URL(form.getAttribute("action") ?? "", location.href).pathname;
  const owner = `${form.elements.typed_by.value} ${part.dataset.event} ${address}`;
  const id = (form.elements.typed_copy.value = crypto.getRandomValues(new Uint32Array(2)).join(""));
  // What the server is known to hold, and digests of all that it may hold, as answers can get lost.
  let saved = readAsServed(form), bases = digests(saved), offers = [], isStored = true, state = "", isLeaving = false;

  function remember() {
    const changes = Object.entries(read(form))
      .filter(([name, texts]) => bases[name] && (bases[name].length > 1 || !same(texts, saved[name])))
      .map(([name, texts]) => ({ name, texts, bases: bases[name] }));
    const editor = isLeaving && form.elements.editor?.value;
    // Offers have a copy of their own, as saving the form does not answer them.
    isStored = [[id, changes], [`${id}-offers`, offers]].every(([name, changes]) =>
      changes.length ? copies.store(name, { owner, editor, changes }) : copies.drop(name));
    return changes.length > 0;
  }

  function say(next, problems = []) {
    state = next;
    const isTrouble = !["", "saving", "saved"].includes(state);
    status.textContent = [status.dataset[state], ...problems, isTrouble && status.dataset[isStored ? "keptHere" : "notKeptHere"]].filter(Boolean).join(" ");
    status.classList.toggle("warning", isTrouble);
  }

  const saver = "autosave" in form.dataset && autosave(form, {
    say,
    sending() {
      const sent = read(form);
      for (const name in bases) bases[name] = [...new Set([...bases[name], digest(sent[name])])];
      remember();
      return () => {
        if (isLeaving) return; // The page that replaces this one may have been made before this save.
        [saved, bases] = [sent, digests(sent)];
        remember();
      };
    },
  });

  function changed() {
    isLeaving = false;
    const isUnsaved = remember();
    if (saver) saver.soon();
    else if (state !== (isUnsaved ? "unsaved" : "")) say(isUnsaved ? "unsaved" : "");
  }

  // The field has changed elsewhere since this was typed, so both stay until the person chooses.
  function offerBoth(change, controls) {
    const notice = offer.content.firstElementChild.cloneNode(true);
    notice.querySelector(".typed").textContent = inWords(controls, change.texts) || "–";
    notice.addEventListener("click", ({ target }) => {
      if (!target.matches("button")) return;
      if (target.value) write(form, { [change.name]: change.texts });
      offers = offers.filter((other) => other !== change);
      notice.remove();
      controls[0].focus();
      changed();
    });
    offers.push(change);
    (controls[0].closest(".field, .form-row") ?? controls[0].parentElement).append(notice);
    controls[0].closest("details")?.setAttribute("open", "");
  }

  function restore(change, controls) {
    const { name, texts } = change, shown = read(form)[name];
    const isShown = digest(shown) === digest(texts);
    if (isShown && "refused" in part.dataset) {
      // The page shows what was sent, which the server has not stored.
      [saved[name], bases[name]] = [null, change.bases];
    } else if (isShown || change.bases.includes(digest(shown))) {
      if (saver && !isShown) bases[name] = [...new Set([...bases[name], ...change.bases])];
      write(form, { [name]: texts });
      restored.hidden &&= saver || same(shown, texts);
    } else if (!offers.some((other) => other.name === name && same(other.texts, texts))) {
      offerBoth({ name, texts, bases: [] }, controls);
    }
  }

  // After Back, browsers would refill the form with what has been saved. And they repeat a POST on reload.
  form.setAttribute("autocomplete", "off");
  if ("refused" in part.dataset) history.replaceState(null, "", location.href);

  const earlier = copies.stored().filter((copy) => copy.owner === owner), fields = fieldsOf(form);
  for (const copy of earlier) {
    // The last save of a page that has closed may still be on its way, and is no rival to this one.
    if (copy.editor) form.elements.editor.value = copy.editor;
    for (const change of copy.changes) if (fields.has(change.name)) restore(change, fields.get(change.name));
  }
  if (remember() && !("refused" in part.dataset && saver)) changed();
  if (offers.length) say("unsaved");
  if (isStored) for (const copy of earlier) copies.drop(copy.id);

  restored.querySelector("button").addEventListener("click", () => {
    write(form, saved);
    restored.hidden = true;
    changed();
  });
  form.addEventListener("input", ({ target }) => target.matches("[type=file], [data-not-kept]") || changed());
  form.addEventListener("submit", () => (form.elements.csrfmiddlewaretoken.value = csrfToken()));
  addEventListener("pagehide", () => {
    isLeaving = true;
    remember();
  });
  // The browser's own memory of the page would show, and then save, what is out of date.
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted || "refused" in part.dataset) return;
    if (!copies.stored().some((copy) => copy.id === id)) [saved, bases] = [read(form), digests(read(form))];
    if (navigator.onLine) location.reload();
  });
  addEventListener("beforeunload", (event) => {
    isLeaving = true;
    if (saver ? saver.isStuck() : !isStored && state && !("sent" in form.dataset)) event.preventDefault();
  });
}

document.querySelectorAll("[data-kept]").forEach(keep);
