// What the phone keeps, in localStorage, which works on plain HTTP too. Nothing is held in
// variables, since scanning a badge again opens a second tab on the same data.
export let slug = "";

const read = (name) => JSON.parse(localStorage.getItem(`floor/${slug}/${name}`));
const write = (name, value) => localStorage.setItem(`floor/${slug}/${name}`, JSON.stringify(value));
const erase = (name) => localStorage.removeItem(`floor/${slug}/${name}`);

export const badge = () => read("badge");
export const me = () => read("me");
export const setMe = (value) => write("me", value);
export const chooseRound = (id) => write("round", id);

// An empty badge means the account that is signed in, which may be another than last time.
export function setBadge(token) {
  if (!token || token !== badge()) erase("me");
  write("badge", token);
}

// Takes the token out of the address, where it would be shared or bookmarked with the page.
export function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  slug = address.get("event") ?? "";
  if (address.has("badge")) setBadge(address.get("badge"));
  if (address.has("round")) chooseRound(address.get("round"));
  history.replaceState(null, "", `#${new URLSearchParams({ event: slug })}`);
  for (const other of document.querySelectorAll(".languages a")) other.hash = location.hash;
}

// The judge's own choice gives way to an open round, unless they have marks to finish there.
export function round() {
  const rounds = me()?.rounds ?? [], chosen = rounds.find(({ id }) => id === read("round"));
  return chosen?.open || (chosen && read(viewName(chosen))?.begun) ? chosen : rounds.find(({ open }) => open) ?? chosen ?? rounds[0];
}

// The server's last directions, moved on by the taps since. `moves` counts the phone's changes,
// `drafts` holds unfinished forms by project, and `begun` names the one that the judge is at.
const viewName = (round) => `${me()?.judge}/view/${round?.id}`;
export const view = () => ({ route: [], lineup: [], moves: 0, drafts: {}, ...read(viewName(round())) });
export const setView = (changes) => write(viewName(round()), { ...view(), ...changes });
export const move = (changes) => setView({ ...changes, moves: view().moves + 1 });

export const announcement = () => read(`${me()?.judge}/announcement`);
export const setAnnouncement = (value) => write(`${me()?.judge}/announcement`, value);

export const notes = (judge = me()?.judge) => read(`${judge}/notes`) ?? [];
export const setNotes = (value, judge = me()?.judge) => write(`${judge}/notes`, value);

// Each unsent tap has an entry of its own, so that no tab can write over another's.
// They are every judge's who has used this phone, each with the badge that can deliver it.
export function unsent() {
  const names = Object.keys(localStorage).filter((name) => name.startsWith(`floor/${slug}/`) && name.includes("/unsent/"));
  return names.map((name) => JSON.parse(localStorage.getItem(name))).sort((a, b) => a.order - b.order);
}

export function keep(tap, title) {
  // randomUUID needs HTTPS.
  const key = [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("-");
  const { judge, name } = me(), order = (unsent().pop()?.order ?? 0) + 1;
  write(`${judge}/unsent/${key}`, { judge, name, badge: badge(), round: round().id, order, title, madeAt: Date.now(), tap: { ...tap, key } });
  return key;
}

export const delivered = ({ judge, tap }) => erase(`${judge}/unsent/${tap.key}`);

// For handing the phone on. Unsent marks stay until they are delivered.
export function forgetMe() {
  const names = Object.keys(localStorage).filter((name) => name.startsWith(`floor/${slug}/`));
  for (const name of names) if (!name.includes("/unsent/")) localStorage.removeItem(name);
}
