import { autosave, formData } from "../evenhand/autosave.js";

const form = document.getElementById("entry");

if (form) {
  const preview = document.getElementById("preview");

  const refreshPreview = async () => {
    if (!preview.open) return;
    const response = await fetch(form.dataset.preview, { method: "POST", body: formData(form) });
    if (response.ok && !response.redirected) preview.lastElementChild.innerHTML = await response.text();
  };
  preview.addEventListener("toggle", refreshPreview);

  autosave(form, (report) => {
    form.elements.seen.value = report.seen;
    document.getElementById("unsubmitted").hidden = report.submitted;
    refreshPreview();
  });

  for (const input of form.querySelectorAll("[type=file]")) {
    input.addEventListener("change", () => {
      const tooLarge = [...input.files].some((file) => file.size > form.dataset.maxMegabytes * 2 ** 20);
      input.setCustomValidity(tooLarge ? form.dataset.tooLarge : "");
      if (input.reportValidity()) {
        form.setAttribute("action", "#pictures");
        return form.requestSubmit(document.getElementById("save"));
      }
      // Do not let the refused file hold up the rest of the form.
      input.value = "";
      input.addEventListener("blur", () => input.setCustomValidity(""), { once: true });
    });
  }
}
