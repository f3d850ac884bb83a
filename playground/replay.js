// Rolls records again to learn their true wording, which /v1/verify does not compare.

/** @import { Answer } from "./api.js" */
/** @import { Verdict } from "./match-types.js" */
/** @import { JsonObject, Problem, RollRecord } from "./types.js" */
import { send } from "./api.js";
import { getAt, isObject, parse } from "./json.js";

/** @typedef {{what: string, claimed: unknown, replayed: string | undefined}} Difference */
/**
 * @typedef {object} Exhibit
 * @property {number} index
 * @property {JsonObject} record Nothing in it need be what it should.
 * @property {Verdict} verdict
 * @property {boolean} vouched Whether a receipt or a match covers it, wording included.
 * @property {RollRecord & {resolution: string}} [replayed]
 * @property {string} [unreplayed] Why there is no replay.
 * @property {Difference[]} differences
 */

/** A batch's items share one budget of dice, so batches are kept small. */
const BATCH = 50;

/**
 * @param {string} receipt
 * @returns {unknown}
 */
function recordIn(receipt) {
  const binary = atob(receipt.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
  const payload = new TextDecoder().decode(Uint8Array.from(binary, (byte) => byte.charCodeAt(0)));
  return getAt(parse(payload), ["record"]);
}

/**
 * The service takes `Summary` and `houseRules` too, so keys are kept as their letters alone.
 * @param {unknown} record
 * @returns {JsonObject}
 */
function plainKeys(record) {
  const plain = (/** @type {string} */ key) =>
    key
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[^a-z]/g, "");
  return Object.fromEntries(Object.entries(isObject(record) ? record : {}).map(([key, value]) => [plain(key), value]));
}

/**
 * @param {unknown} item A record, or a receipt in its place.
 * @param {Verdict} verdict
 * @param {number} index
 * @returns {Exhibit}
 */
export function exhibit(item, verdict, index) {
  const signed = verdict.proves.includes("receipt");
  const record = plainKeys(typeof item === "string" && signed ? recordIn(item) : item);
  return { index, record, verdict, vouched: signed || verdict.proves.includes("match"), differences: [] };
}

/**
 * @param {JsonObject} record
 * @param {RollRecord} replayed
 * @returns {Difference[]}
 */
function differences(record, replayed) {
  const steps = Array.isArray(record.trail) ? record.trail : [];
  return [
    { what: "The summary", claimed: record.summary, replayed: replayed.summary },
    ...steps.map((step, index) => ({
      what: `Step ${index + 1}`,
      claimed: getAt(step, ["text"]),
      replayed: replayed.trail[index]?.text,
    })),
  ].filter(({ claimed, replayed }) => claimed !== undefined && claimed !== null && claimed !== replayed);
}

/** @param {Exhibit} exhibit */
function requestOf({ record: { ruleset, resolution, input, houserules, seed, dice } }) {
  const thrown = seed === undefined || seed === null ? { dice } : { seed };
  return { ruleset: plainKeys(ruleset).id, resolution, input, house_rules: houserules, ...thrown };
}

/**
 * Gives each exhibit that has not had its replay a `replayed` or an `unreplayed`.
 * @param {Exhibit[]} exhibits
 * @param {AbortSignal} [signal]
 */
export async function replay(exhibits, signal) {
  const due = exhibits.filter(({ record, replayed, unreplayed }) => record.input && !replayed && !unreplayed);
  for (let start = 0; start < due.length; start += BATCH) {
    const some = due.slice(start, start + BATCH);
    /** @type {Answer<{results: (NonNullable<Exhibit["replayed"]> | {error: Problem})[]}>} */
    const answer = await send({ path: "v1/batch", body: JSON.stringify({ requests: some.map(requestOf) }) }, signal);
    for (const [index, one] of some.entries()) {
      const result = answer.ok ? answer.body.results[index] : { error: answer.problem };
      if ("error" in result) one.unreplayed = `${result.error.title}. ${result.error.detail}`;
      else Object.assign(one, { replayed: result, differences: differences(one.record, result) });
    }
  }
}
