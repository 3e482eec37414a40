// Talks to the server. A tap leaves the phone's memory only once the server has named its key.
import * as memory from "./memory.js";
import { csrfToken, request, Unreachable } from "./network.js";

const TIMEOUT = 10_000, AT_ONCE = 20, MOST_ASKED = 100, AFTER_A_REFUSAL = 600_000, BETWEEN_ANNOUNCEMENTS = 25_000, OLDEST = 366 * 86_400;

// `offline`, or the problem document with which the server refused.
export const link = { offline: false, problem: null, greeted: false };

export async function call(path, body, badge = memory.badge()) {
  const headers = { "Content-Type": "application/json", "Accept-Language": document.documentElement.lang };
  if (badge) headers.Authorization = `Badge ${badge}`;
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
    await sendForOthers();
    const isBusy = ["judging", "waiting"].includes(memory.view().state);
    if (!memory.me() || !isBusy || link.problem || !link.greeted) await greet();
    // How held marks were ruled comes with any round's directions, if there still is a round.
    const own = [...unsentBy(memory.me().judge), ...(memory.round() ? [] : held(memory.me().judge))];
    for (const round of new Set(own.map(({ round }) => round))) {
      if (round && round !== memory.round()?.id) await send(me(), round, { resting: true }).catch(unlessRefused);
    }
    await getDirections(free);
    await getAnnouncement();
    if (isBusy && memory.view().state === "closed") {
      await greet(); // Another round may be open.
      await getDirections(true);
    }
    Object.assign(link, { offline: false, problem: null });
  } catch (error) {
    Object.assign(link, { offline: !error.problem, problem: error.problem || null });
  }
}

const me = () => ({ judge: memory.me().judge, badge: memory.badge() });
const unsentBy = (judge) => memory.unsent().filter((entry) => entry.judge === judge);
const held = (judge) => memory.notes(judge).filter(({ status }) => status === "held");

async function greet() {
  const badge = memory.badge(), answer = await call("my/floor");
  if (badge !== memory.badge()) return greet(); // Another badge was scanned meanwhile.
  memory.setMe(answer);
  link.greeted = true;
}

let announcedAt = 0;
async function getAnnouncement() {
  if (Date.now() - announcedAt < BETWEEN_ANNOUNCEMENTS) return;
  announcedAt = Date.now();
  memory.setAnnouncement((await call("my/announcements")).results[0] ?? null);
}

// Taps for a round that has been removed must not hold up the round that is going on.
function unlessRefused(error) {
  if (!error.problem) throw error;
}

// Whoever had this phone before. Each refusal is logged, so those who were refused wait a while.
const refusedAt = new Map();
async function sendForOthers() {
  const others = memory.unsent().filter(({ judge, badge }) => badge && badge !== memory.badge() && judge !== memory.me()?.judge);
  for (const entry of new Map(others.map((entry) => [`${entry.judge} ${entry.round}`, entry])).values()) {
    if (Date.now() - refusedAt.get(entry.badge) < AFTER_A_REFUSAL) continue;
    await send(entry, entry.round, { resting: true }).catch(unlessRefused);
    if (unsentBy(entry.judge).some(({ round }) => round === entry.round)) refusedAt.set(entry.badge, Date.now());
  }
}

// A table that the judge has been shown stays theirs. Should it have to go, they are told.
async function getDirections(free) {
  if (!memory.round()) return;
  const { judge } = me(), round = memory.round().id, { moves, route, begun, resting, lineup } = memory.view();
  // On stage it follows whoever presents, until the judge begins to give marks.
  const at = resting ? undefined : begun ?? (free || lineup.length ? undefined : route[0]?.project);
  const { receipts, ...directions } = await send(me(), round, { at, resting });
  const now = memory.view(), next = directions.route[0]?.project;
  if (memory.me()?.judge !== judge || memory.round()?.id !== round || now.moves !== moves) return; // They have moved on since.
  // Marks that were begun may be finished after the close. The organizers then decide on them.
  if (begun && now.route.length && directions.state === "closed") return;
  if (next) memory.chooseRound(round);
  const isLost = at && next !== at;
  memory.setView({ ...directions, answered: moves, ...(isLost && { begun: undefined, lost: true }), ...(!next && { lost: false }) });
}

async function send({ judge, badge }, round, more) {
  const waiting = unsentBy(judge).filter((entry) => entry.round === round), entries = waiting.slice(0, AT_ONCE);
  const age = (madeAt) => Math.min(Math.max(Math.round((Date.now() - madeAt) / 1000), 0), OLDEST);
  const taps = entries.map(({ tap, madeAt }) => ({ ...tap, age: age(madeAt) }));
  const asked = held(judge).slice(0, MOST_ASKED).map(({ key }) => key);
  const answer = await call(`rounds/${round}/floor/walk`, { judge, taps, held: asked, ...more }, badge);
  for (const { key, status, problem } of answer.receipts) {
    const entry = entries.find(({ tap }) => tap.key === key), notes = memory.notes(judge);
    const before = notes.find((note) => note.key === key);
    const isNews = before ? status !== "undone" : entry && ["held", "refused"].includes(status);
    const others = notes.filter((note) => note !== before && note.key !== entry?.tap.undoes);
    if (before?.status !== status) memory.setNotes(isNews ? [...others, { key, status, problem, round, title: (entry ?? before).title }] : others, judge);
    if (entry) memory.delivered(entry);
  }
  return waiting.length === entries.length ? answer : send({ judge, badge }, round, more);
}
