import { formData } from "../evenhand/autosave.js";
import { request } from "../evenhand/network.js";

const form = document.getElementById("entry");

if (form) {
  const preview = document.getElementById("preview"), shownConflicts = new Map();

  const refreshPreview = async () => {
    if (!preview.open) return;
    const response = await request(form.dataset.preview, { method: "POST", body: formData(form) }).catch(() => null);
    if (response?.ok && !response.redirected) preview.lastElementChild.innerHTML = response.content;
  };
  preview.addEventListener("toggle", refreshPreview);

  form.addEventListener("saved", ({ detail: report }) => {
    document.getElementById("unsubmitted").hidden = report.submitted;
    for (const slot of form.querySelectorAll("[data-conflict]")) {
      const html = report.conflicts[slot.dataset.conflict] ?? "";
      if (shownConflicts.get(slot) !== html) slot.innerHTML = html;
      shownConflicts.set(slot, html);
    }
    refreshPreview();
  });

  for (const input of form.querySelectorAll("[type=file]")) {
    input.addEventListener("change", () => {
      const { maxMegabytes } = input.dataset;
      const tooLarge = [...input.files].some((file) => file.size > maxMegabytes * 2 ** 20);
      input.setCustomValidity(tooLarge ? form.dataset.tooLarge.replace("{size}", maxMegabytes) : "");
      if (input.reportValidity()) {
        form.setAttribute("action", `#${input.closest(".field").id}`);
        return document.getElementById("save").click();
      }
      // Do not let the refused file hold up the rest of the form.
      input.value = "";
      input.addEventListener("blur", () => input.setCustomValidity(""), { once: true });
    });
  }
}
