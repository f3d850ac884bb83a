// Says what an examination does and does not prove, with the worst first.

/** @import { Findings } from "./evidence.js" */
/** @import { Objection } from "./match-types.js" */
/** @import { Exhibit } from "./replay.js" */
import { button, h } from "./dom.js";
import { exhibitView } from "./exhibit.js";
import { getAt } from "./json.js";
import { show } from "./names.js";
import { replay } from "./replay.js";
import { logView, numbered, wholenessView } from "./review.js";
import { count, words } from "./words.js";

const LEVELS = [
  {
    level: "replay",
    shows: "The outcome follows from the input, the house rules and the dice.",
    limit: "It does not show who chose the dice or who made the record, nor that its label and notices are unchanged.",
    lacking: "The outcome was not shown to follow from the dice.",
  },
  {
    level: "receipt",
    shows: "This service made this record, and nothing in it has been changed, wording included.",
    limit: "It does not show that the caller did not roll ten times and keep the best, or choose the seed or the dice.",
    lacking: "No good receipt shows that this service made the record.",
  },
  {
    level: "match",
    shows:
      "It is one turn of a match that logs every roll, word for word. No player chose or foresaw its dice, unless " +
      "they were typed in.",
    limit: "It does not show that the input was true to the table, or that the players opened no other match.",
    lacking: "No match shows that the dice were rolled once and not chosen.",
  },
];
/** Problems that show nothing to be wrong, only that this service cannot tell. */
const UNSURE = ["unknown_key", "unanchored", "unknown_ruleset", "unavailable", "too_much_work"];
const AT_A_TIME = 10;

const isFault = (/** @type {Objection} */ { code }) => !UNSURE.includes(code);
const isReworded = (/** @type {Exhibit} */ { vouched, differences }) => !vouched && differences.length > 0;

/**
 * @param {Findings} findings
 * @returns {[kind: string, heading: string]}
 */
function headline({ valid, exhibits, log }) {
  const problems = [...(log?.problems ?? []), ...exhibits.flatMap(({ verdict }) => verdict.problems)];
  if (problems.some(isFault)) return ["bad", "Not valid"];
  if (exhibits.some(isReworded)) return ["bad", "The wording does not match the dice"];
  if (!valid) return ["unsure", "Cannot be checked here"];
  if (exhibits.some(({ vouched, replayed }) => !vouched && !replayed))
    return ["unsure", "The dice hold, but the wording was not checked"];
  return ["good", "Valid"];
}

/** @param {Findings} findings */
function levelsView({ exhibits, log }) {
  const items = LEVELS.map(({ level, shows, limit, lacking }) => {
    const holding = exhibits.filter(({ verdict }) => verdict.proves.includes(level)).length;
    const share = exhibits.length > 1 ? ` for ${holding} of ${exhibits.length}` : "";
    // A log's head does a receipt's work.
    if (log && level === "receipt" && holding === 0) return false;
    return h(
      "li",
      { class: holding === exhibits.length ? "holds" : holding > 0 ? "holds partly" : "lacks", "data-level": level },
      h("h4", {}, holding > 0 ? `${words(level)} holds${share}` : `${words(level)} is not shown`),
      holding > 0 && h("p", {}, shows),
      h("p", { class: "note" }, holding > 0 ? limit : lacking),
    );
  });
  return h("ul", { class: "proofs" }, ...items);
}

/**
 * @param {Exhibit} exhibit
 * @param {Findings} findings
 */
function standingOf(exhibit, { log, exhibits }) {
  const { index, record, verdict } = exhibit;
  const turn = getAt(record, ["match", "turn"]);
  const number = log && typeof turn === "number" ? turn : index + 1;
  // A break in a log leaves every earlier turn unanchored, and an unknown key every turn. That is said once.
  const problems = verdict.problems.filter(
    ({ code }) => !log || (code !== "unanchored" && (log.head || code !== "unknown_key")),
  );
  const broken = problems.some(isFault) || !!log?.problems.some(({ pointer }) => pointer === `/rolls/${index}`);
  const rank = [broken, isReworded(exhibit), problems.length > 0, true].indexOf(true);
  const name = log ? `Turn ${number}` : exhibits.length > 1 ? `Record ${number}` : "The record";
  const title = name + [" is not valid", " has other wording", " cannot be checked here", ""][rank];
  return {
    exhibit,
    number,
    rank,
    sound: rank === 3,
    title,
    problems,
    unsure: !broken,
    open: exhibits.length === 1 && !log,
  };
}

/**
 * Lists records a few at a time, each with its replay.
 * @param {ReturnType<typeof standingOf>[]} standings
 * @param {string} noun
 * @param {boolean} shown Whether the first few are there from the start.
 */
async function listing(standings, noun, shown) {
  const list = h("ul", { class: "exhibits" });
  let next = 0;
  const extend = async () => {
    const some = standings.slice(next, next + AT_A_TIME);
    next += some.length;
    await replay(some.map(({ exhibit }) => exhibit));
    list.append(...some.map((standing) => show(h("div"), exhibitView(standing.exhibit, standing)).children[0]));
    more.hidden = next === standings.length;
    more.textContent = `Show more (${standings.length - next} left)`;
  };
  const more = button(`Show ${count(standings.length, noun)}`, extend);
  if (shown) await extend();
  return standings.length > 0 && h("div", {}, list, more);
}

/**
 * @param {Findings} findings
 * @param {{beside: boolean}} place `beside` is for a page that shows the match's rolls and notes itself.
 */
export async function verdictView(findings, { beside }) {
  const { exhibits, log } = findings;
  const standings = exhibits.map((exhibit) => standingOf(exhibit, findings)).sort((a, b) => a.rank - b.rank);
  const sound = standings.filter(({ sound }) => sound);
  const adrift = sound.filter(({ exhibit }) => !exhibit.verdict.valid).map(({ number }) => number);
  const older = exhibits.filter(({ verdict }) => verdict.rules_changed).length;
  const [kind, heading] = headline(findings);
  const why = log?.head ? "the log is broken further on" : "the log's signature could not be confirmed";
  const levels = exhibits.length > 0 && levelsView(findings);
  const trust = h("p", { class: "note" }, "A receipt and a match both trust whoever runs this service.");
  return show(
    h("div", { class: "card stack findings" }),
    h("h3", { class: kind }, heading),
    log && wholenessView(log),
    await listing(
      standings.filter(({ sound }) => !sound),
      "record",
      true,
    ),
    adrift.length > 0 &&
      h(
        "p",
        { class: "adrift" },
        `No fault was found in ${numbered("turn", adrift)}, but nothing vouches for ${adrift.length > 1 ? "them" : "it"}, as ${why}.`,
      ),
    ...(log ? logView({ ...findings, log }, !beside) : []),
    !beside && (await listing(sound, sound.length < exhibits.length ? "other roll" : "roll", !log)),
    older > 0 && h("p", {}, `The rules have changed since ${count(older, "record")} here.`),
    ...(beside
      ? [h("details", {}, h("summary", {}, "What this shows, and what it does not"), levels, trust)]
      : [levels, trust]),
  );
}
