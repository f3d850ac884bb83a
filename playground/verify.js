// Sends pasted evidence to /v1/verify, and says what it does and does not prove.

/** @import { LogVerdict, Verdict, Verdicts } from "./types.js" */
/** @import { Answer } from "./api.js" */
import { Latest } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { isObject, parse } from "./json.js";
import { faultList, problemBox } from "./messages.js";
import { count, words } from "./words.js";

const LEVELS = [
  {
    level: "replay",
    shows: "The outcome follows from the input, the house rules and the dice.",
    limit: "It does not show who chose the dice or who made the record, nor that its label and wording are unchanged.",
    lacking: "The outcome was not shown to follow from the dice.",
  },
  {
    level: "receipt",
    shows: "This service made this record, and nothing in it has been changed.",
    limit: "It does not show that the caller did not roll ten times and keep the best, or choose the seed or the dice.",
    lacking: "No good receipt shows that this service made the record.",
  },
  {
    level: "match",
    shows:
      "It is one turn of a match that logs every roll. No player chose or foresaw its dice, unless they were typed in.",
    limit: "It does not show that the input was true to the table, or that the players opened no other match.",
    lacking: "No match shows that the dice were rolled once and not chosen.",
  },
];
const RECEIPT = /^[\w-]+\.[\w-]+\.[\w-]+$/;
const FAILURES_SHOWN = 20;

const pasted = byId("pasted", HTMLTextAreaElement);
const output = byId("verdict", HTMLElement);
const requests = new Latest();

/**
 * The text is wrapped and never rewritten, as parsing would hide a repeated key and round a long number.
 * @param {string} text
 */
function bodyOf(text) {
  const whole = parse(text);
  if (Array.isArray(whole)) return `{"records":${text}}`;
  if (isObject(whole) && ("records" in whole || "rolls" in whole)) return text;
  const parts = whole === undefined ? text.split(/\s*\n\s*/) : [text];
  const records = parts.map((part) => (RECEIPT.test(part) ? `"${part}"` : part));
  return records.every((record) => parse(record) !== undefined) ? `{"records":[${records.join(",")}]}` : undefined;
}

/** @param {Verdict[]} results */
function levelsView(results) {
  const items = LEVELS.map(({ level, shows, limit, lacking }) => {
    const holding = results.filter(({ proves }) => proves.includes(level)).length;
    const share = results.length > 1 ? ` for ${holding} of ${results.length}` : "";
    return h(
      "li",
      { class: holding > 0 ? "holds" : "lacks", "data-level": level },
      h("h4", {}, holding > 0 ? `${words(level)} holds${share}` : `${words(level)} is not shown`),
      holding > 0 && h("p", {}, shows),
      h("p", { class: "note" }, holding > 0 ? limit : lacking),
    );
  });
  return h("ul", { class: "levels" }, ...items);
}

/** @param {LogVerdict} log */
function logView({ valid, head, problems, review }) {
  const end = head?.closed ? "The match is closed." : "The match was still open, so later rolls may exist.";
  return h(
    "div",
    { class: valid ? "log" : "log problem" },
    h("strong", {}, valid ? "The log is whole." : "The log is not whole."),
    head && h("p", {}, `Its head counts ${count(head.rolls, "roll")} by ${head.match.players.join(", ")}. ${end}`),
    ...review.rules_changed.map((turn) => h("p", {}, `The rules changed from turn ${turn}.`)),
    problems.length > 0 && faultList(problems),
  );
}

/** @param {Verdicts} verdicts */
function verdictView({ valid, results, log }) {
  const failures = [...results.entries()].filter(([, result]) => !result.valid);
  const failure = (/** @type {[number, Verdict]} */ [index, { problems }]) =>
    h("div", { class: "problem" }, h("strong", {}, `Record ${index + 1} is not valid`), faultList(problems));
  const older = results.filter((result) => result.rules_changed).length;
  const unlisted = failures.length - FAILURES_SHOWN;
  return h(
    "div",
    { class: "card stack" },
    h("h3", { class: valid ? "valid" : "invalid" }, valid ? "Valid" : "Not valid"),
    log && logView(log),
    ...failures.slice(0, FAILURES_SHOWN).map(failure),
    unlisted > 0 && h("p", {}, `And ${count(unlisted, "more record")}.`),
    older > 0 && h("p", {}, `The rules have changed since ${count(older, "record")} here.`),
    results.length > 0 && levelsView(results),
    h("p", { class: "note" }, "A receipt and a match both trust whoever runs this service."),
  );
}

async function check() {
  requests.cancel();
  const body = bodyOf(pasted.value.trim());
  if (!body) {
    fill(output, h("p", { class: "problem" }, "This is neither JSON nor a receipt. Check that all of it was copied."));
    return;
  }
  fill(output, h("p", { class: "note" }, "Checking…"));
  /** @type {Answer<Verdicts> | undefined} */
  const answer = await requests.send({ path: "v1/verify", body });
  if (answer) fill(output, answer.ok ? verdictView(answer.body) : problemBox(answer.problem, check));
}

/** @param {string} text */
export function verifyText(text) {
  pasted.value = text;
  check();
}

byId("verify-form", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  check();
});
// A verdict must not stand beside text that it is not about.
pasted.addEventListener("input", () => {
  requests.cancel();
  fill(output);
});
