// Keeps the part of the page marked data-live up to date, except while somebody is using it.
setInterval(async () => {
  const shown = document.querySelector("[data-live]");
  if (document.hidden || shown.contains(document.activeElement)) return;
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("[data-live]");
  if (fresh) shown.replaceWith(fresh);
}, 15000);
