// Keeps the funding page's total, and what is left to give, in step with what is typed.
const form = document.getElementById("funding");
const cents = (text) => Math.round(100 * Number(text));
const figure = (amount) => (amount / 100).toLocaleString("en", { minimumFractionDigits: amount % 100 ? 2 : 0 });

function addUp() {
  let spent = 0;
  for (const row of form.querySelectorAll("[data-requested]")) {
    if (row.querySelector("select").value === "fund") spent += cents(row.querySelector("input").value || row.dataset.requested);
  }
  const left = cents(form.dataset.total) - spent;
  document.getElementById("spent").textContent = figure(spent);
  for (const line of form.querySelectorAll(".balance p")) {
    line.hidden = (line.id === "over") !== left < 0;
    line.querySelector("strong").textContent = `${figure(Math.abs(left))}\u00a0${form.dataset.currency}`.trim();
  }
}

// "written" is for typing that the browser had kept, and puts back.
for (const type of ["input", "written"]) form.addEventListener(type, addUp);
addEventListener("pageshow", addUp);
