// A match's notes in words.

/** @import { Child } from "./dom.js" */
/** @import { Note } from "./match-types.js" */
import { h } from "./dom.js";
import { named, namedList } from "./names.js";

const CONTESTING = ["dispute", "void", "ruling"];

/** @param {Note} note */
function enrolment({ units, edited }) {
  const given = Object.keys(units ?? {});
  const before = Array.isArray(edited) ? edited : [];
  /** @type {[string, string[]][]} */
  const deeds = [
    ["brought in ", given.filter((name) => !before.includes(name))],
    ["edited ", given.filter((name) => before.includes(name))],
    ["took out ", before.filter((name) => !given.includes(name))],
  ];
  return deeds
    .filter(([, names]) => names.length > 0)
    .flatMap(([verb, names], index) => [index > 0 && "; ", verb, ...namedList(names)]);
}

/**
 * @param {Note} note
 * @returns {Child[]}
 */
function deed(note) {
  const about = note.turn ? ["turn ", named(note.turn)] : ["the match so far"];
  const verbs = new Map([
    ["confirm", () => ["confirmed ", ...about]],
    ["dispute", () => ["disputed ", ...about]],
    ["void", () => ["declared ", ...about, " void"]],
    ["ruling", () => ["ruled on ", ...about]],
    ["result", () => (note.winner ? ["named ", named(note.winner), " the winner"] : ["gave a result with no winner"])],
    ["close", () => ["called an end to the match"]],
    ["round", () => ["began round ", named(note.round)]],
    ["join", () => ["joined"]],
  ]);
  return note.kind === "enrol" ? enrolment(note) : (verbs.get(note.kind)?.() ?? ["wrote a note"]);
}

/** @param {Note} note */
export function noteView(note) {
  const speaker = h("strong", {}, note.player === "referee" ? "The referee" : named(note.player));
  return h(
    "p",
    { class: "said" },
    speaker,
    " ",
    ...deed(note),
    note.text ? ": " : ".",
    !!note.text && h("q", {}, named(note.text)),
  );
}

/**
 * The last result, which is the one that counts.
 * @param {Note[]} notes
 */
export function resultOf(notes) {
  return notes.findLast(({ kind }) => kind === "result");
}

/**
 * Disputes and voids, each turn's together with the rulings on it.
 * @param {Note[]} notes
 * @param {boolean} refereed
 */
export function disputesView(notes, refereed) {
  /** @type {Map<number | undefined, Note[]>} */
  const byTurn = new Map();
  for (const note of notes.filter(({ kind }) => CONTESTING.includes(kind))) {
    byTurn.set(note.turn, [...(byTurn.get(note.turn) ?? []), note]);
  }
  const item = (/** @type {Note[]} */ thread) => {
    const open = thread.findLast(({ kind }) => kind !== "void")?.kind === "dispute";
    const waiting = refereed ? "No ruling on this yet." : "The match has no referee to rule on this.";
    return h("li", {}, ...thread.map(noteView), open && h("p", { class: "note" }, waiting));
  };
  return byTurn.size > 0 && h("ul", { class: "disputes" }, ...[...byTurn.values()].map(item));
}
