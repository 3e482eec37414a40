// Reads and sets what a person can type or choose in a form, as a list of texts for each field.

const UNTYPED = ["hidden", "password", "file", "submit", "button"];
const isChoice = (part) => part.matches("option, [type=radio], [type=checkbox]");
const isChosen = (part) => part.checked ?? part.selected;
const partsOf = (control) => [...(control.options ?? [control])];
const nameOf = (control) => (isChoice(control) ? control.name : control.id || control.name);

// A row of radio buttons or checkboxes is one field.
export function fieldsOf(form) {
  const fields = new Map();
  for (const control of form.querySelectorAll("input, select, textarea")) {
    if (!control.name || UNTYPED.includes(control.type) || control.matches("[readonly], [data-not-kept]")) continue;
    fields.set(nameOf(control), [...(fields.get(nameOf(control)) ?? []), control]);
  }
  return fields;
}

export function read(form) {
  const textsOf = (controls) => controls.flatMap(partsOf).filter((part) => !isChoice(part) || isChosen(part)).map((part) => part.value);
  return Object.fromEntries([...fieldsOf(form)].map(([name, controls]) => [name, textsOf(controls)]));
}

export function readAsServed(form) {
  const copy = form.cloneNode(true);
  HTMLFormElement.prototype.reset.call(copy);
  return read(copy);
}

export function write(form, values) {
  for (const [name, controls] of fieldsOf(form)) {
    if (!values[name]) continue;
    controls.flatMap(partsOf).forEach((part, place) => {
      if (isChoice(part)) part[part.matches("option") ? "selected" : "checked"] = values[name].includes(part.value);
      else part.value = values[name][place] ?? "";
    });
    controls[0].closest("details")?.setAttribute("open", "");
  }
  form.dispatchEvent(new Event("written", { bubbles: true }));
}

export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

// Texts as the field would show them: choices go by their labels.
export function inWords(controls, texts) {
  const choices = controls.flatMap(partsOf).filter(isChoice);
  const chosen = choices.filter(({ value }) => texts.includes(value));
  return (choices.length ? chosen.map((part) => (part.labels?.[0] ?? part).textContent.trim()) : texts).join(", ");
}
