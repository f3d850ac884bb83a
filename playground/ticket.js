// A request's `match`, which makes each roll a turn.

/** @import { JsonObject, State } from "./types.js" */
/** @import { Answer } from "./api.js" */
import { send } from "./api.js";
import { isObject, without } from "./json.js";

/** @param {JsonObject} request */
export function ticketOf({ match }) {
  return isObject(match) ? match : undefined;
}

/**
 * The request for another turn, with a nonce that the service cannot guess.
 * @param {JsonObject} request
 * @param {number} turn
 */
export function atTurn(request, turn) {
  const nonce = crypto.getRandomValues(new Uint32Array(4)).join("-");
  return { ...request, match: { ...ticketOf(request), turn, nonce } };
}

/** @param {string} name */
function plainName(name) {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/**
 * @param {unknown} value
 * @param {Map<string, JsonObject>} units
 * @returns {unknown}
 */
function withUnits(value, units) {
  if (Array.isArray(value)) return value.map((item) => withUnits(item, units));
  const name = isObject(value) ? value.unit : value;
  const unit = typeof name === "string" && name.startsWith("@") && units.get(plainName(name));
  if (!isObject(value)) return unit || value;
  if (unit) return { ...unit, ...without(value, "unit") };
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, withUnits(part, units)]));
}

/**
 * The same fight outside its match, for odds: with the match's house rules, and its units in place of their names.
 * @param {State} state
 * @returns {Promise<Answer<State>>}
 */
export async function outsideMatch(state) {
  const id = ticketOf(state.request)?.id;
  if (typeof id !== "string" || !id) return { ok: true, body: state, text: "" };
  const path = `v1/matches/${encodeURIComponent(id)}`;
  /** @type {[Answer<{house_rules?: JsonObject}>, Answer<{units: Record<string, {unit: JsonObject}>}>]} */
  const [terms, roster] = await Promise.all([send({ path }), send({ path: `${path}/units` })]);
  if (!terms.ok) return terms;
  if (!roster.ok) return roster;
  const units = new Map(Object.entries(roster.body.units).map(([name, { unit }]) => [plainName(name), unit]));
  const input = withUnits(state.request.input, units);
  const request = { ...without(state.request, "match"), input, house_rules: terms.body.house_rules };
  return { ok: true, body: { ...state, request }, text: "" };
}
