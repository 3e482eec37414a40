// Keeps the part of the page marked data-live up to date, every so many seconds, and says so when it cannot.
import { parse, request } from "./network.js";
import { words } from "./page.js";

const live = document.querySelector("[data-live]");
const warning = Object.assign(document.createElement("p"), { className: "notice warning", textContent: words.stale, hidden: true });
live.before(warning);

const areAlike = (one, other) => one.cloneNode().isEqualNode(other.cloneNode());

// Replaces only what differs, so that focus, selection, scrolling and open details stay.
function update(shown, fresh) {
  if (shown.open) fresh.open = true;
  if (shown.isEqualNode(fresh)) return;
  const [before, after] = [[...shown.childNodes], [...fresh.childNodes]];
  if (!areAlike(shown, fresh)) shown.replaceWith(fresh);
  else if (before.length !== after.length) shown.replaceChildren(...after);
  else before.forEach((child, place) => update(child, after[place]));
}

async function refresh() {
  if (document.hidden) return;
  const fresh = await request(location.href).then((response) => parse(response).querySelector("[data-live]"), () => null);
  warning.hidden = Boolean(fresh);
  if (!fresh) return;
  const focused = document.activeElement;
  update(live, fresh);
  if (focused.isConnected) return;
  const twins = [...live.querySelectorAll(focused.tagName)].filter((other) => areAlike(other, focused));
  if (twins.length === 1) twins[0].focus({ preventScroll: true });
}

setInterval(refresh, 1000 * (live.dataset.live || 15));
document.addEventListener("visibilitychange", refresh);
