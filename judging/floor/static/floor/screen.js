// Shows what is in memory. All wording is in the page, and all data goes in as text.
import { write } from "./fields.js";
import { call, link } from "./link.js";
import * as memory from "./memory.js";
import { showTotal } from "./total.js";

export const $ = (id) => document.getElementById(id);
export const isMark = ({ kind = "number" }) => kind === "number";
export const isOwed = (card) => Object.keys(card?.marks ?? {}).length > 0;

// Inside `root`, shows each [data-if] whose named facts all hold, and fills each [data-text].
function fill(root, facts) {
  for (const part of root.querySelectorAll("[data-if]")) {
    const holds = (name) => (name[0] === "!" ? !facts[name.slice(1)] : facts[name]);
    if (part.dataset.if.split(" ").every((name) => name.replace("!", "") in facts)) {
      part.hidden = !part.dataset.if.split(" ").every(holds);
    }
  }
  for (const part of root.querySelectorAll("[data-text]")) {
    const text = String(facts[part.dataset.text] ?? "");
    // Writing the same text again would make a screen reader repeat it.
    if (part.dataset.text in facts && part.textContent !== text) part.textContent = text;
  }
  return root;
}

const copy = (template, facts) => fill($(template).content.cloneNode(true), facts);

// Builds a part again only when its subject changes, so that typing and focus are left alone.
function whenChanged(element, subject, build) {
  if (element.dataset.subject === JSON.stringify(subject)) return;
  element.dataset.subject = JSON.stringify(subject);
  build(element);
}

function stateOf(view, finding) {
  if (!memory.me()) return link.problem || !memory.slug ? "unknown" : link.offline ? "unreached" : "finding";
  if (!memory.round()) return "idle";
  if (finding) return "finding";
  if (view.resting) return "resting";
  if (view.route.length) return view.lost ? "moved" : "judging";
  if (view.lineup.length && ["judging", "waiting"].includes(view.state)) return "watching";
  if (view.state === "done" && view.has_projects === false) return "unplaced";
  if (view.state && view.state !== "judging" && view.state !== "resting") return view.state;
  return link.offline || link.problem ? "stranded" : "finding";
}

export function show({ finding }) {
  const me = memory.me(), view = memory.view(), card = view.route[0], state = stateOf(view, finding);
  const unsent = memory.unsent().length, others = memory.unsent().filter(({ judge }) => judge !== me?.judge);
  const rounds = (me?.rounds ?? []).filter(({ id, open }) => open || id === memory.round().id);
  const notes = memory.notes().filter(({ hidden }) => !hidden);
  for (const part of document.querySelectorAll("[data-state]")) part.hidden = part.dataset.state !== state;
  fill(document.body, {
    event: me?.event ?? "Evenhand", judge: me?.name, badge: memory.badge(), seen: view.seen ?? 0,
    unsent, offline: link.offline, fragile: link.offline && !navigator.serviceWorker?.controller,
    problem: link.problem?.code !== "not_authenticated" && link.problem?.detail,
    signedOut: link.problem?.code === "not_authenticated",
    own: unsent - others.length, others: others.length, whose: [...new Set(others.map(({ name }) => name))].join(", "),
    round: memory.round()?.name, anotherRound: rounds.length > 1, owed: isOwed(card) && !view.lineup.length,
    onStage: view.lineup.length && state !== "closed", apart: view.lineup.length && view.begun,
    subject: memory.announcement()?.subject, announced: memory.announcement()?.body,
    paused: view.phase === "paused", upcoming: view.phase === "upcoming",
    isSum: Number.isFinite(view.points), points: view.points,
    pairwise: view.pairwise, atTables: view.at_tables, started: view.state, between: !["judging", "finding"].includes(state),
    table: card?.table, zone: card?.zone, title: card?.title, summary: card?.summary, team: card?.team, track: card?.track,
    previous: view.previous?.title, previousTable: view.previous?.table,
    last: !finding && !view.lineup.length && view.last?.title,
  });
  for (const part of document.querySelectorAll("[data-last]")) part.hidden = part.dataset.last !== view.last?.kind;
  if (me?.stylesheet && !link.offline) whenChanged($("accent"), me.stylesheet, (tag) => (tag.href = me.stylesheet));
  $("sign-in").search = new URLSearchParams({ next: `/events/${memory.slug}/judge/` });
  showRounds(rounds);
  whenChanged($("lineup"), [view.lineup, card?.project], (list) =>
    list.replaceChildren(...view.lineup.map((each) => {
      const button = copy("finalist", { finalist: each.title, scored: isOwed(each) }).firstElementChild;
      button.value = each.project;
      button.setAttribute("aria-pressed", each.project === card?.project);
      return button;
    })));
  whenChanged($("notes"), notes, (list) =>
    list.replaceChildren(...notes.map(({ title, problem, status }) =>
      copy("note", { about: title, why: problem, held: status === "held", counted: status === "counted" }))));
  $("dismiss").hidden = !notes.length;
  if (state === "judging") showTable(view, card);
  else delete $("marks").dataset.subject;
}

function showRounds(rounds) {
  $("rounds").hidden = rounds.length < 2;
  whenChanged($("rounds"), [rounds, memory.round()], (list) =>
    list.replaceChildren(...rounds.map(({ id, name }) => {
      const button = copy("round", { name }).firstElementChild;
      button.value = id;
      button.setAttribute("aria-pressed", id === memory.round().id);
      return button;
    })));
}

function showTable(view, card) {
  whenChanged($("marks"), [memory.me().judge, memory.round().id, card.project, view.rubric], (form) => {
    $("criteria").replaceChildren(...view.criteria.map((criterion) => criterionField(criterion, Number.isFinite(view.points))));
    form.reset();
    const given = Object.entries(card.marks ?? {}).map(([key, mark]) => [`marks.${key}`, [String(mark)]]);
    const draft = { ...Object.fromEntries(given), ...view.drafts[card.project] };
    write(form, draft);
    showTotal(form);
    $("words").open = Boolean(draft.feedback?.[0] || draft.comment?.[0]);
    scrollTo(0, 0);
    $("heading").focus({ preventScroll: true });
  });
  for (const [id, project] of [["entry", card.project], ["previous-entry", view.previous?.project]]) {
    whenChanged($(id), [memory.round().id, project], (details) => {
      details.dataset.project = project ?? "";
      details.lastElementChild.replaceChildren();
      details.open = id === "entry" && !card.table && !view.lineup.length;
      showEntry(details);
    });
  }
}

const MOST_BUTTONS = 11;

function criterionField(criterion, isSum) {
  const { key, label, description, weight = 1, low, high, step = 1, hint, options = [], meanings } = criterion;
  const count = Math.round((high - low) / step) + 1, marked = isMark(criterion);
  const control = marked ? (count > MOST_BUTTONS ? "number" : "buttons") : options.length ? "options" : "text";
  const needsHint = control === "buttons" && (criterion.lower_is_better || isSum && weight !== 0 && weight !== 1);
  const field = copy("criterion", { label, description, weight, hint, needsHint, isMark: marked, forTeam: criterion.for_team }).firstElementChild;
  field.dataset.weight = weight;
  for (const other of field.querySelectorAll(`[data-control]:not([data-control=${control}])`)) other.remove();
  // A phone's keypad for decimals has no minus sign.
  if (control === "number") Object.assign(field.querySelector("input"), { min: low, max: high, step }, low >= 0 && { inputMode: "decimal" });
  for (let place = 0; control === "buttons" && place < count; place++) {
    const mark = Number((low + place * step).toFixed(2)), choice = copy("mark", { mark });
    choice.querySelector("input").value = mark;
    field.querySelector(".marks").append(choice);
  }
  field.querySelector("select")?.append(...options.map(([value, text]) => new Option(text, value)));
  field.querySelector("select, textarea")?.setAttribute("aria-label", label);
  for (const input of field.querySelectorAll("input, select, textarea")) input.name = `${marked ? "marks" : "answers"}.${key}`;
  const described = marked ? Object.entries(meanings).sort(([one], [other]) => one - other) : [];
  field.querySelector(".meanings").append(...described.map(([mark, meaning]) => copy("meaning", { mark, meaning })));
  return field;
}

export async function showEntry(details) {
  const { project } = details.dataset, body = details.lastElementChild;
  if (!details.open || body.dataset.holds === project && body.hasChildNodes()) return;
  body.dataset.holds = project;
  body.replaceChildren("…");
  const entry = await call(`rounds/${memory.round().id}/floor/entries/${project}`).catch(() => null);
  if (details.dataset.project !== project) return;
  if (!entry) {
    delete body.dataset.holds;
    return body.replaceChildren(copy("no-entry", {}));
  }
  body.innerHTML = entry.html; // From the template of the project's own page.
  for (const shownAlready of body.querySelectorAll(":scope > h1, :scope > .lede")) shownAlready.remove();
  for (const anchor of body.querySelectorAll("a")) anchor.target = "_blank";
}
