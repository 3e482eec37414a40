// Fills the grid's first column with the tables on the chosen judge's printed sheet.
const printed = JSON.parse(document.getElementById("printed").textContent);
const judge = document.getElementById("id_judge"), rows = [...document.querySelectorAll(".cells tbody tr")];

judge.addEventListener("input", () => {
  const cells = rows.map((row) => [...row.querySelectorAll("input")]);
  // Marks that are typed already belong to the tables beside them.
  if (cells.some(([, ...marks]) => marks.some(({ value }) => value))) return;
  cells.forEach(([table], place) => (table.value = printed[judge.value]?.[place] ?? ""));
});
