import { autosave } from "../evenhand/autosave.js";

const form = document.getElementById("console");
const criteria = [...form.querySelectorAll(".criterion:enabled")];
const submit = form.querySelector("[value=submit]");

const entrance = (criterion) => criterion.querySelector(":checked") ?? criterion.querySelector("input");
const firstUnmarked = () => criteria.find((criterion) => !entrance(criterion).validity.valid);

if ("autosave" in form.dataset) autosave(form);

// With a mouse and keyboard, start on the marks without scrolling away from the entry.
if (criteria.length && matchMedia("(pointer: fine)").matches) {
  entrance(firstUnmarked() ?? criteria[0]).focus({ preventScroll: true });
}

// The keys work only inside the form, so they never take over typing or a screen reader's own.
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit) {
    event.preventDefault();
    return form.requestSubmit(submit);
  }
  if (event.target.type !== "radio" || !/^\d$/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  const criterion = event.target.closest(".criterion");
  const mark = criterion.querySelector(`[value="${event.key}"]`) ?? (event.key === "0" && criterion.querySelector('[value="10"]'));
  if (!mark) return;
  event.preventDefault();
  mark.click();
  const next = criteria[criteria.indexOf(criterion) + 1];
  (next ? entrance(next) : (form.querySelector("textarea") ?? submit)).focus();
});
