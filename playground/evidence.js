// Reads what is given to be verified, and has the service and a replay examine it.

/** @import { Answer } from "./api.js" */
/** @import { LogVerdict, Note, Status, Verdicts } from "./match-types.js" */
/** @import { Exhibit } from "./replay.js" */
/** @import { Problem } from "./types.js" */
import { send } from "./api.js";
import { MOST_BYTES } from "./files.js";
import { isObject, parse } from "./json.js";
import { exhibit, replay } from "./replay.js";

/** @typedef {{valid: boolean, exhibits: Exhibit[], notes: Note[], log?: LogVerdict}} Findings */
/** @typedef {{findings: Findings} | {problem: Problem}} Examined */

const RECEIPT = /^[\w-]+\.[\w-]+\.[\w-]+$/;
const CHAT_FENCE = /^```(?:json)?(.*)```$/s;
const MOST_RECORDS = 1000;

/** @type {{problem: Problem}} */
export const TOO_LONG = {
  problem: {
    code: "too_large",
    title: "This is too long to check here",
    detail:
      "This page checks up to 1,000 rolls in 4 MiB. Whoever has Umpire installed can check a log of any length " +
      "with `umpire verify log.json --jwks jwks.json`. The service's keys are at `/.well-known/jwks.json`.",
  },
};
const UNREADABLE = {
  code: "malformed_json",
  title: "This is neither a record, a receipt, a log nor a match's id",
  detail: "Check that all of it was copied, and nothing else.",
};

/**
 * The text is wrapped and never rewritten, as parsing would hide a repeated key and round a long number.
 * @param {string} text
 */
function bodyOf(text) {
  const whole = parse(text);
  if (Array.isArray(whole)) return `{"records":${text}}`;
  if (isObject(whole) && ("records" in whole || "rolls" in whole)) return text;
  const parts = whole === undefined ? text.split(/[\r\n]+/).map((line) => line.trim()) : [text];
  const records = parts.filter(Boolean).map((part) => (RECEIPT.test(part) ? `"${part}"` : part));
  const readable = records.length > 0 && records.every((record) => parse(record) !== undefined);
  return readable ? `{"records":[${records.join(",")}]}` : undefined;
}

/**
 * @param {string} text Records, receipts or a log.
 * @param {AbortSignal} [signal]
 * @returns {Promise<Examined>}
 */
export async function examine(text, signal) {
  const body = bodyOf(text.trim().replace(CHAT_FENCE, "$1"));
  if (!body) return { problem: UNREADABLE };
  const { records, rolls, notes } = JSON.parse(body);
  const items = rolls ?? records;
  if (new Blob([body]).size > MOST_BYTES || (Array.isArray(items) && items.length > MOST_RECORDS)) return TOO_LONG;
  /** @type {Answer<Verdicts>} */
  const answer = await send({ path: "v1/verify", body }, signal);
  if (!answer.ok) return { problem: answer.problem };
  const { valid, results, log } = answer.body;
  const exhibits = results.map((verdict, index) => exhibit(items[index], verdict, index));
  await replay(
    exhibits.filter(({ vouched }) => !vouched),
    signal,
  );
  return { findings: { valid, exhibits, log, notes: log && Array.isArray(notes) ? notes.map(Object) : [] } };
}

/**
 * @param {string} id
 * @param {AbortSignal} [signal]
 * @returns {Promise<Examined>}
 */
export async function examineMatch(id, signal) {
  // The status tells whether the log is worth fetching: it may be 32 MiB.
  /** @type {Answer<Status>} */
  const status = await send({ path: `v1/matches/${id}` }, signal);
  if (!status.ok) return { problem: status.problem };
  if (status.body.next_turn - 1 > MOST_RECORDS) return TOO_LONG;
  const log = await send({ path: `v1/matches/${id}/rolls` }, signal);
  return log.ok ? examine(log.text, signal) : { problem: log.problem };
}
