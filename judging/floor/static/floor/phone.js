// The judge's taps. Each is written to memory first, and then sent when the network allows.
import { read } from "./fields.js";
import { link, sync } from "./link.js";
import * as memory from "./memory.js";
import { $, isMark, isOwed, show, showEntry } from "./screen.js";
import { showTotal } from "./total.js";

// After a tap the server has this long to name a free table, before the phone uses its own list.
const PATIENCE = 2500;
const LEAST_PAUSE = 1000; // So that a double tap cannot land on the next table.
const SOON = 4000, HEARTBEAT = 30_000;

let finding = false, running = null, timer;
const isOnStage = () => memory.view().lineup.length > 0 && memory.view().state !== "closed";
const draw = () => show({ finding });

// One request at a time, each starting from the memory as it is by then.
function refresh() {
  running = Promise.resolve(running).then(async () => {
    clearTimeout(timer);
    if (memory.slug) await sync({ free: finding === "free" });
    draw();
    const isEager = !link.problem && (link.offline || memory.unsent().length || memory.view().state === "waiting" || isOnStage());
    // A phone in a pocket falls silent, which frees its table, unless it has marks to deliver.
    timer = setTimeout(() => (!document.hidden || memory.unsent().length) && refresh(), isEager ? SOON : HEARTBEAT);
  });
  return running;
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function goOn({ free }) {
  finding = free && !link.offline ? "free" : "set off";
  draw();
  const answered = refresh();
  await Promise.all([pause(LEAST_PAUSE), finding === "free" && Promise.race([answered, pause(PATIENCE)])]);
  const isUnanswered = finding === "free" && memory.view().answered !== memory.view().moves;
  finding = false;
  // An answer that comes later must not change the table that the judge is already walking to.
  if (isUnanswered) {
    memory.move({});
    refresh();
  }
  draw();
}

function tap(kind, said = {}) {
  const { route: [card, ...route], previous, drafts, seen, pairwise, lineup } = memory.view();
  if (finding || !card) return;
  const draft = drafts[card.project];
  if (kind === "score") delete drafts[card.project];
  const key = memory.keep({ kind, project: card.project, ...said }, card.title);
  const looked = ["score", "compare", "seen"].includes(kind);
  memory.move({
    route, drafts, begun: undefined, seen: seen + (looked && !isOwed(card)),
    previous: looked && pairwise ? card : previous,
    lineup: lineup.map((each) => (each.project === card.project && said.marks ? { ...each, marks: said.marks } : each)),
    last: { key, kind, card, previous, draft, seen, title: (previous && said.winner === previous.project ? previous : card).title },
  });
  goOn({ free: true });
}

function undo() {
  const { last, route, drafts } = memory.view();
  if (finding || !last) return;
  const { key, card, previous, draft, seen } = last;
  memory.keep({ kind: "undo", project: card.project, undoes: key }, card.title);
  const ahead = route.filter(({ project }) => project !== card.project);
  memory.move({ route: [card, ...ahead], drafts: { ...drafts, [card.project]: draft }, begun: card.project, previous, seen, last: null, resting: false, lost: false });
  goOn({ free: false });
}

function goTo(project) {
  memory.move({ route: memory.view().lineup.filter((card) => card.project === project), begun: project, resting: false });
  draw();
}

function compare(winner) {
  const { previous, route: [card] } = memory.view();
  tap("compare", { previous: previous.project, winner: (winner === "this" ? card : previous).project });
}

// The server would refuse a NUL or half of a character, and with it every tap behind this one.
const storable = (text) => text.replace(/[\0\p{Surrogate}]/gu, "");

function submitMarks(event) {
  event.preventDefault();
  const { criteria, rubric, route: [card] } = memory.view(), form = new FormData(event.target);
  const answers = criteria.filter((each) => !isMark(each)).map(({ key }) => [key, storable(form.get(`answers.${key}`))]);
  tap("score", {
    answers: answers.length ? Object.fromEntries(answers) : undefined,
    marks: Object.fromEntries(criteria.filter(isMark).map(({ key }) => [key, Number(form.get(`marks.${key}`))])),
    feedback: storable(form.get("feedback")), comment: storable(form.get("comment")),
    rubric, project_version: card.version,
  });
}

function rest(resting) {
  memory.move({ resting });
  goOn({ free: true });
}

// Also when a badge is scanned into this very tab. Reloading would need a network on plain HTTP.
function begin() {
  memory.readAddress();
  link.greeted = false;
  draw();
  refresh();
}

const ACTIONS = {
  tap, undo, compare, goTo,
  follow: () => { memory.move({ route: [], begun: undefined }); goOn({ free: true }); },
  rest: () => rest(true),
  resume: () => rest(false),
  round: (id) => { memory.chooseRound(id); goOn({ free: false }); },
  found: () => { memory.setView({ lost: false }); goOn({ free: false }); },
  // A held mark is remembered, so that its ruling can still be told.
  dismiss: () => { memory.setNotes(memory.notes().filter(({ status }) => status === "held").map((note) => ({ ...note, hidden: true }))); goOn({ free: false }); },
  forget: () => { memory.forgetMe(); begin(); },
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-do]");
  if (button) ACTIONS[button.dataset.do](button.value);
});
$("marks").addEventListener("submit", submitMarks);
$("marks").addEventListener("input", () => {
  const { drafts, route: [{ project }] } = memory.view();
  memory.move({ drafts: { ...drafts, [project]: read($("marks")) }, begun: project });
  showTotal($("marks"));
});
for (const id of ["entry", "previous-entry"]) $(id).addEventListener("toggle", () => showEntry($(id)));
addEventListener("online", refresh);
addEventListener("offline", refresh);
addEventListener("storage", draw);
addEventListener("hashchange", begin);
// Such as storage that is full or switched off. The judge must not think that a mark was kept.
addEventListener("error", () => ($("broken").hidden = false));
document.addEventListener("visibilitychange", () => document.hidden || refresh());

navigator.serviceWorker?.register("worker.js");
begin();
