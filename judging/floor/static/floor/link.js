// Talks to the server. A tap leaves the phone's memory only once the server has named its key.
import * as memory from "./memory.js";
import { csrfToken, request, Unreachable } from "./network.js";

const TIMEOUT = 10_000, AT_ONCE = 20, OLDEST = 366 * 86_400;

// `offline`, or the problem document with which the server refused.
export const link = { offline: false, problem: null, greeted: false };

export async function call(path, body) {
  const headers = { "Content-Type": "application/json" };
  if (memory.badge()) headers.Authorization = `Badge ${memory.badge()}`;
  else headers["X-CSRFToken"] = csrfToken();
  const options = { method: body ? "POST" : "GET", body: body && JSON.stringify(body), headers, cache: "no-store" };
  const { ok, data } = await request(`/api/v1/events/${encodeURIComponent(memory.slug)}/${path}`, options, TIMEOUT);
  if (!data) throw new Unreachable(); // A venue's sign-in page.
  if (!ok) throw Object.assign(new Error(data.detail), { problem: data });
  return data;
}

// Sends what is unsent and takes new directions. `free` means that the judge has not set off yet.
export async function sync({ free }) {
  try {
    const isBusy = ["judging", "waiting"].includes(memory.view().state);
    if (!memory.me() || !isBusy || link.problem || !link.greeted) {
      memory.setMe(await call("my/floor"));
      link.greeted = true;
    }
    for (const round of new Set(memory.unsent().map(({ round }) => round))) {
      if (round !== memory.round()?.id) await send(round, { resting: true }).catch(unlessRefused);
    }
    if (memory.round()) await getDirections(free);
    Object.assign(link, { offline: false, problem: null });
  } catch (error) {
    Object.assign(link, { offline: !error.problem, problem: error.problem || null });
  }
}

// Taps for a round that has been removed must not hold up the round that is going on.
function unlessRefused(error) {
  if (!error.problem) throw error;
}

async function getDirections(free) {
  const round = memory.round().id, { moves, at, resting } = memory.view();
  const { receipts, ...directions } = await send(round, { at: free ? undefined : at, resting });
  const now = memory.view();
  if (memory.round()?.id !== round || now.moves !== moves) return; // The judge has moved on since.
  // Marks that were begun may be finished after the close. The organizers then decide on them.
  if (now.draft && directions.state === "closed") return;
  const stays = directions.route[0]?.project === now.route[0]?.project;
  memory.setView({ ...directions, at: stays && !free ? now.at : undefined, draft: stays ? now.draft : null });
}

async function send(round, more) {
  const waiting = () => memory.unsent().filter((entry) => entry.round === round);
  const entries = waiting().slice(0, AT_ONCE), isLast = waiting().length === entries.length;
  const age = (madeAt) => Math.min(Math.max(Math.round((Date.now() - madeAt) / 1000), 0), OLDEST);
  const taps = entries.map(({ tap, madeAt }) => ({ ...tap, age: age(madeAt) }));
  const answer = await call(`rounds/${round}/floor/walk`, { judge: memory.me().judge, taps, ...more });
  for (const { key, status, problem } of answer.receipts) {
    const entry = entries.find(({ tap }) => tap.key === key);
    const others = memory.notes().filter((note) => note.key !== key && note.key !== entry.tap.undoes);
    const isNews = status === "held" || status === "refused";
    memory.setNotes(isNews ? [...others, { key, status, problem, title: entry.title }] : others);
    memory.delivered(entry);
  }
  return isLast ? answer : send(round, more);
}
