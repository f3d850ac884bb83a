// What a verdict says of a log as a whole: which match it is, whether it is whole, and what to look at.

/** @import { Findings } from "./evidence.js" */
/** @import { Head, LogVerdict, Note } from "./match-types.js" */
import { h } from "./dom.js";
import { getAt } from "./json.js";
import { named, namedList } from "./names.js";
import { disputesView, noteView, resultOf } from "./notes.js";
import { count, prose } from "./words.js";

const TURNS = {
  real_dice: "Real dice were typed in, so a player gave the faces",
  changed_units: "A unit's profile or losses were changed as it rolled",
  unenrolled_units: "A unit was used that the match does not list",
  failed: "The roll failed after its first die",
  rules_changed: "The service's rules changed",
};
const NOTES = { disputes: "dispute", voids: "void", rulings: "ruling" };

/**
 * Such as "turns 1–4, 7".
 * @param {string} noun
 * @param {number[]} numbers
 */
export function numbered(noun, numbers) {
  /** @type {number[][]} */
  const runs = [];
  for (const number of numbers) {
    const run = runs.at(-1);
    if (run?.at(-1) === number - 1) run[1] = number;
    else runs.push([number]);
  }
  return `${noun}${numbers.length === 1 ? "" : "s"} ${runs.map((run) => run.join("–")).join(", ")}`;
}

/** @param {string} time */
export function dated(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {LogVerdict} log */
export function wholenessView({ valid, head, problems }) {
  if (valid) return h("p", {}, h("strong", {}, "The log is whole. "), "No roll or note is missing, added or changed.");
  const foreign = problems.some(({ code }) => code === "unknown_key");
  const title = foreign
    ? "The log was signed with a key that this service does not have."
    : head
      ? "The log is not whole."
      : "The log's signature is damaged or forged.";
  const cure =
    "It may be whole, or not. Verify it at the service that ran the match, or with that service's keys and " +
    "`umpire verify`. A service with no key of its own makes a new one each time it starts.";
  const item = (/** @type {import("./match-types.js").Objection} */ { code, pointer, detail }) =>
    h(
      "li",
      {},
      code === "foreign" && h("code", {}, `${pointer} `),
      code === "edited" ? detail.replace(/ does not have the digest.*/, " is not as it was logged.") : detail,
    );
  return h(
    "div",
    { class: foreign ? "caution" : "problem" },
    h("strong", {}, title),
    foreign ? h("p", {}, ...prose(cure)) : h("ul", {}, ...problems.map(item)),
  );
}

/**
 * @param {string} term
 * @param {import("./dom.js").Child[]} value
 */
function fact(term, ...value) {
  return h("div", {}, h("dt", {}, term), h("dd", {}, ...value));
}

/** @param {Head} head */
function termsView({ match, rolls, notes, closed, signed_at }) {
  const end = closed ? "The match was closed." : "The match was still open, so later rolls may exist.";
  return h(
    "dl",
    { class: "terms" },
    match.label && fact("Label", named(match.label)),
    fact("Players", ...namedList(match.players)),
    fact(
      "Rules",
      match.ruleset.id,
      match.house_rules && ", with house rules ",
      match.house_rules && h("code", {}, JSON.stringify(match.house_rules)),
    ),
    fact("Log", `${count(rolls, "roll")} and ${count(notes, "note")} by ${dated(signed_at)}. ${end}`),
    fact("Match id", h("code", {}, match.id)),
    fact(
      "Commitment",
      h("code", {}, match.commitment),
      h("p", { class: "note" }, "It should be the one that the organiser gave out before the first roll."),
    ),
  );
}

/**
 * @param {LogVerdict} log
 * @param {Note[]} notes
 */
function reviewView({ review }, notes) {
  const tallies = Object.entries(NOTES).filter(([key]) => review[key]?.length);
  const items = [
    ...Object.entries(TURNS).map(
      ([key, text]) => review[key]?.length > 0 && [`${text}: ${numbered("turn", review[key])}.`],
    ),
    ...(review.edits ?? []).map((number) => [
      h("p", {}, "After turn ", named(notes[number - 1].after_turn), ", ", ...noteView(notes[number - 1]).childNodes),
    ]),
    tallies.length > 0 && [`${tallies.map(([key, noun]) => count(review[key].length, noun)).join(", ")}.`],
  ].flatMap((content) => (content ? [h("li", {}, ...content)] : []));
  if (items.length === 0) return h("p", {}, "Nothing to review: no disputes, voids, real dice or changed units.");
  return h(
    "div",
    { class: "caution" },
    h("strong", {}, "Worth a look, though none of it breaks a log"),
    h("ul", { class: "review" }, ...items),
  );
}

/**
 * @param {Findings & {log: LogVerdict}} findings
 * @param {boolean} withNotes Whether to quote the disputes and the result.
 */
export function logView({ log, notes, exhibits }, withNotes) {
  const result = resultOf(notes);
  const claimed = (/** @type {string} */ key) =>
    h("code", {}, named(getAt(exhibits[0]?.record, ["match", key]) ?? "none"));
  const unchecked = !log.valid && notes.length > 0 && withNotes;
  return [
    log.head
      ? termsView(log.head)
      : h(
          "dl",
          { class: "terms" },
          fact("Claimed id", claimed("id")),
          fact("Claimed commitment", claimed("commitment")),
        ),
    log.head && reviewView(log, notes),
    unchecked && h("p", { class: "note" }, "Notes are shown as this copy of the log has them."),
    withNotes && disputesView(notes, log.head?.match.referee ?? true),
    withNotes && result && noteView(result),
  ];
}
