// On every page: makes a button do what the page shows, once, and adds the Copy buttons.
import { stored } from "./copies.js";
import { fieldsOf, read, readAsServed, same } from "./fields.js";

export const words = document.getElementById("page-script").dataset;

const DOUBLE_TAP = 500, FINGER = 24, SENDING = 10_000;

// By the second tap, another button or another page may be under the finger.
function isSecondTap(event, button) {
  const box = button.getBoundingClientRect();
  const [x, y] = event.detail ? [event.pageX, event.pageY] : [scrollX + box.x + box.width / 2, scrollY + box.y + box.height / 2];
  const first = JSON.parse(sessionStorage.getItem("tap"));
  if (first && Math.abs(Date.now() - first.at) < DOUBLE_TAP && Math.hypot(x - first.x, y - first.y) < FINGER) return true;
  sessionStorage.setItem("tap", JSON.stringify({ x, y, at: Date.now() }));
  return false;
}

// Whatever was done in between shows that the next tap is meant.
const forgetTap = () => sessionStorage.removeItem("tap");
document.addEventListener("input", forgetTap);
addEventListener("pageshow", () => performance.getEntriesByType("navigation")[0]?.type === "reload" && forgetTap());

let pressed, sentBy;
document.addEventListener("click", (event) => {
  const button = event.target.closest("[type=submit]:not(.step)");
  pressed = button;
  if (!button || !event.isTrusted || !isSecondTap(event, button)) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

// Asks first if a field has been changed in some other form than the one that is being used.
const typedIn = new Set();
function mayIgnoreOthers(used) {
  for (const form of typedIn) {
    if (form === used || !form.isConnected || form.matches("[role=search], [data-autosave], #changelist-form, #changelist-search")) continue;
    const [now, served] = [read(form), readAsServed(form)];
    const control = [...fieldsOf(form)].find(([name]) => !same(now[name], served[name]))?.[1][0];
    if (!control) continue;
    const label = control.labels[0]?.textContent ?? control.getAttribute("aria-label") ?? "";
    if (confirm(words.ignored.replace("{}", () => label.trim()))) continue;
    control.focus();
    return false;
  }
  return true;
}

document.addEventListener("input", ({ target }) => target.form && typedIn.add(target.form));

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented) return;
  if (("sent" in form.dataset && pressed === sentBy) || !mayIgnoreOthers(form)) return event.preventDefault();
  if (form.getAttribute("method") !== "post") return;
  sentBy = pressed;
  form.dataset.sent = "";
  setTimeout(() => delete form.dataset.sent, SENDING); // A download, or Stop, leaves the page in place.
});
addEventListener("pageshow", () => document.querySelectorAll("[data-sent]").forEach((form) => delete form.dataset.sent));

// In a grid, Enter goes to the next cell. In a field that is only there to be read it does nothing,
// nor after parts/no_enter.html, which Chrome passes over for checkboxes.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  if (!event.target.matches("table.cells input, input[readonly], .no-enter ~ * input")) return;
  event.preventDefault();
  const cells = [...(event.target.closest("table.cells")?.querySelectorAll("[type=text]") ?? [])];
  const next = cells[cells.indexOf(event.target) + (event.shiftKey ? -1 : 1)];
  next?.focus();
  next?.select();
});

for (const source of document.querySelectorAll("[data-copy]")) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "btn quiet copy", textContent: words.copyLabel });
  button.setAttribute("aria-live", "polite");
  // navigator.clipboard needs HTTPS. Should this fail, the text is at least selected.
  button.addEventListener("click", () => {
    if (!mayIgnoreOthers(source.closest("form"))) return;
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    if (document.execCommand("copy")) button.textContent = words.copied;
    setTimeout(() => (button.textContent = words.copyLabel), 2000);
  });
  source.after(" ", button);
}

stored(); // A saved form usually leads to another page, and its copy must not stay behind.
