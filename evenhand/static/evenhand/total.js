// Shows the running total of a rubric whose marks are added up as points.
export function showTotal(form) {
  const points = (field) => field.dataset.weight * (field.querySelector("[type=number], [type=radio]:checked")?.value ?? 0);
  const total = [...form.querySelectorAll("[data-weight]")].reduce((sum, field) => sum + points(field), 0);
  for (const part of form.querySelectorAll("[data-total]")) part.textContent = Number(total.toFixed(2));
}
