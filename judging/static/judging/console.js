// Marks by keyboard. The keys work only inside the form, so they never take over a screen reader's.
import { showTotal } from "../evenhand/total.js";

const form = document.getElementById("console");
const criteria = [...form.querySelectorAll(".criterion:enabled")];
const submit = form.querySelector("[value=submit]");
let begun = ""; // Digits that may yet become a longer mark, such as the 1 of 10 or of 1.5.

const entrance = (criterion) => criterion.querySelector("input:checked") ?? criterion.querySelector("input, select, textarea");
const firstUnmarked = () => criteria.find((criterion) => !entrance(criterion).validity.valid);
const current = () => document.activeElement.closest(".criterion");
const marksFrom = (digits) => [...(current()?.querySelectorAll("[type=radio]") ?? [])].filter(({ value }) => value.startsWith(digits));

function moveOn() {
  const next = criteria[criteria.indexOf(current()) + 1];
  (next ? entrance(next) : (form.querySelector("[name=feedback]") ?? submit)).focus();
}

function give(digits) {
  const marks = marksFrom(digits), exact = marks.find(({ value }) => value === digits);
  exact?.click();
  exact?.focus();
  if (marks.some((mark) => mark !== exact)) begun = digits;
  else if (exact) moveOn();
}

// With a mouse and keyboard, start on the marks without scrolling away from the entry.
if (criteria.length && matchMedia("(pointer: fine)").matches) {
  entrance(firstUnmarked() ?? criteria[0]).focus({ preventScroll: true });
}

showTotal(form);
for (const name of ["input", "written"]) form.addEventListener(name, () => showTotal(form));
form.addEventListener("saved", ({ detail }) => (form.querySelector("h2 .tag").textContent = detail.state));
form.addEventListener("focusout", () => (begun = ""));
form.addEventListener("keydown", (event) => {
  const { key } = event, isCommand = event.ctrlKey || event.metaKey;
  if (key === "Enter" && isCommand && submit) {
    event.preventDefault();
    return submit.click();
  }
  if (key.length > 1 || isCommand || event.altKey) return;
  const digits = begun && marksFrom(begun + key).length ? begun + key : key;
  if (begun && digits === key) moveOn();
  if (document.activeElement.type !== "radio" || !/[\d.-]/.test(key)) return;
  event.preventDefault();
  give(digits === "0" && !marksFrom("0").length ? "10" : digits);
});
