// Shows only the settings that apply to each criterion's kind, and any that was refused.
function showSettings() {
  for (const row of document.querySelectorAll(".criterion")) {
    const kind = row.querySelector("[name$=-kind]").value, weight = row.querySelector("[name$=-weight]").value;
    for (const part of row.querySelectorAll("[data-for-kind]")) {
      part.hidden = part.dataset.forKind !== kind && !part.querySelector(".errorlist");
    }
    row.querySelector("[data-uncounted]").hidden = kind === "number" && Number(weight) !== 0;
  }
}

showSettings();
for (const name of ["input", "written"]) document.addEventListener(name, showSettings);
