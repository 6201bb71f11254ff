"use strict";
// Participants' sessions: kept in the browser after every step, and written out as CSV.

const FORMAT = 1;
const PREFIX = `singleout/${FORMAT}/${STUDY.id}/`;
// How many participants of each list have been deleted. Their codes and answers are not kept.
const DELETED = `singleout/${FORMAT}/${STUDY.id}-deleted`;
const SPEECH = `singleout/${FORMAT}/speech`;
const COLUMNS = [
  "version", "study", "participant", "list", "order", "item", "picture", "phrase", "property",
  "similarity", "membership", "distractor", "target", "chosen", "correct", "time_ms", "x", "y",
  "stray_touches", "interrupted", "spoken", "display_px", "by_keyboard", "list_length", "image",
  "predicted_correct", "instruction", ...Object.keys(STUDY.trials[0].columns ?? {}),
];
// Sessions that the browser refused to store, which last only as long as the page.
const unstored = new Map();

function stored(action) {
  try {
    return action(localStorage);
  } catch {
    complain("This browser cannot store results. Do not reload, and save the CSV at the end.");
    return null;
  }
}

function loadSession(participant) {
  return unstored.get(participant) ?? stored(s => JSON.parse(s.getItem(PREFIX + participant)));
}

/** Codes that differ only in letter case or in spacing are one participant's. */
function sessionLike(participant) {
  const plain = code => code.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
  return allSessions().find(session => plain(session.participant) === plain(participant));
}

function keepSession(session) {
  unstored.set(session.participant, session);
  stored(storage => {
    storage.setItem(PREFIX + session.participant, JSON.stringify(session));
    unstored.delete(session.participant);
  });
}

function deletedUses() {
  return stored(storage => JSON.parse(storage.getItem(DELETED))) ?? STUDY.lists.map(() => 0);
}

/** A participant who answered has used up a turn of their list, even once they are deleted. */
function forgetSession(participant) {
  const session = loadSession(participant);
  const uses = deletedUses();
  if (session?.answers.length) uses[session.list] += 1;
  unstored.delete(participant);
  stored(storage => {
    storage.removeItem(PREFIX + participant);
    storage.setItem(DELETED, JSON.stringify(uses));
  });
}

function leastUsedList() {
  const uses = deletedUses();
  for (const session of allSessions()) uses[session.list] += 1;
  return uses.indexOf(Math.min(...uses));
}

function allSessions() {
  const keys = (stored(Object.keys) ?? []).filter(key => key.startsWith(PREFIX));
  const participants = new Set([...keys.map(key => key.slice(PREFIX.length)), ...unstored.keys()]);
  return [...participants].map(loadSession).filter(Boolean).sort((a, b) => a.started - b.started);
}

function newSession(participant, list) {
  const order = shuffled(STUDY.lists[list], seeded(`${STUDY.seed} ${participant}`));
  return { participant, list, order, started: Date.now(), shown: 0, answers: [] };
}

/** Random numbers in [0, 1) that follow from `text`: an FNV-1a hash feeding Mulberry32. */
function seeded(text) {
  let state = 0x811c9dc5;
  for (const letter of text) state = Math.imul(state ^ letter.codePointAt(0), 0x01000193);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let t = Math.imul(state ^ (state >>> 15), state | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
}

function shuffled(items, random) {
  return items.map(item => [random(), item]).sort((a, b) => a[0] - b[0]).map(pair => pair[1]);
}

function csvCell(value) {
  if (value === null || value === undefined) return "";
  if (typeof value !== "string") return String(Number(value));
  // A spreadsheet would run text that starts like a formula.
  const text = /^'*(\s*[=+\-@]|[\t\r])/.test(value) ? `'${value}` : value;
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function saveCsv(sessions, name) {
  const rows = sessions.flatMap(({ participant, list, order, answers }) =>
    answers.map((answer, at) => {
      const trial = STUDY.trials[order[at]];
      const row = {
        ...trial, ...answer, version: FORMAT, study: STUDY.id, participant, list, order: at,
        list_length: order.length, correct: answer.chosen === trial.target, ...trial.columns,
      };
      return COLUMNS.map(column => row[column]);
    }));
  const text = [COLUMNS, ...rows].map(row => `${row.map(csvCell).join(",")}\r\n`).join("");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  link.download = `${STUDY.id}-${name}.csv`;
  link.click();
}
