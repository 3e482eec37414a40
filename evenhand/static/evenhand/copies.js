// Copies of unsaved typing in this browser: one for each open page, under the person who typed it.
import { cookie } from "./network.js";

const PREFIX = "typed/", LIFE = 7 * 86_400_000;

// Storage may be full or switched off, and the form has to work all the same.
function attempt(use) {
  try {
    return use(localStorage) ?? true;
  } catch {
    return false;
  }
}

export const store = (id, copy) => attempt((storage) => storage.setItem(PREFIX + id, JSON.stringify({ ...copy, id, at: Date.now() })));
export const drop = (id) => attempt((storage) => storage.removeItem(PREFIX + id));

// Oldest first. It clears out those that are too old, or that the server has said are saved.
export function stored() {
  const saved = cookie("saved");
  const names = (storage) => Object.keys(storage).filter((name) => name.startsWith(PREFIX));
  const copies = attempt((storage) => names(storage).map((name) => JSON.parse(storage.getItem(name)))) || [];
  const isSpent = ({ id, at }) => id === saved || Date.now() - at > LIFE;
  for (const { id } of copies.filter(isSpent)) drop(id);
  return copies.filter((copy) => !isSpent(copy)).sort((one, other) => one.at - other.at);
}
