/** @import { Problem, State } from "./types.js" */
import { isObject, parse, without } from "./json.js";
import { askForKey, currentKey } from "./key.js";

/**
 * @template T
 * @typedef {{ok: true, body: T, text: string} | {ok: false, problem: Problem}} Answer
 */
/** @typedef {{path: string, body?: string}} Call */

/**
 * A path from the site's root, whichever page asks and whatever prefix a proxy adds.
 * @param {string} path
 */
export function address(path) {
  return new URL(`../${path}`, import.meta.url);
}

/**
 * Never throws: a lost connection is a problem like any other.
 * @template T
 * @param {Call | {path: string, body: Blob}} call
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answer<T>>}
 */
export async function send(call, signal) {
  const key = currentKey();
  try {
    const headers = new Headers(key ? { authorization: `Bearer ${key}` } : {});
    if (call.body) headers.set("content-type", "application/json");
    const method = call.body ? "POST" : "GET";
    const response = await fetch(address(call.path), { method, body: call.body, headers, signal });
    const text = await response.text();
    const body = parse(text);
    if (response.ok && isObject(body)) return { ok: true, body: /** @type {T} */ (body), text };
    const problem = problemOf(response, body);
    if (problem.code === "unauthorized" && (await askForKey(key))) return send(call, signal);
    return { ok: false, problem };
  } catch {
    const detail = "Check that it is running, and that you are online.";
    return { ok: false, problem: { code: "unreachable", title: "The service did not answer", detail } };
  }
}

/**
 * @param {Response} response
 * @param {unknown} body
 * @returns {Problem}
 */
function problemOf(response, body) {
  const wait = Number(response.headers.get("retry-after")) || undefined;
  if (isObject(body) && typeof body.code === "string" && typeof body.detail === "string") {
    return { .../** @type {Problem} */ (body), wait };
  }
  // A proxy in front has its own error pages.
  const detail = `The answer had the status ${response.status}, and was not Umpire's.`;
  return { code: "unreachable", title: "The service did not answer", detail, wait };
}

/** Lets one request of a kind be under way, so that an old answer never replaces a newer one. */
export class Latest {
  #controller = new AbortController();

  cancel() {
    this.#controller.abort();
    this.#controller = new AbortController();
  }

  /**
   * @template T
   * @param {Call} call
   * @returns {Promise<Answer<T> | undefined>} Undefined if it was overtaken.
   */
  async send(call) {
    this.cancel();
    const { signal } = this.#controller;
    /** @type {Answer<T>} */
    const answer = await send(call, signal);
    return signal.aborted ? undefined : answer;
  }
}

/** @param {State} state */
function route({ ruleset, resolution }) {
  return `v1/rulesets/${encodeURIComponent(ruleset)}/${encodeURIComponent(resolution)}`;
}

/** Starts a rule that is switched off. It keeps its place in the form and in a link, and is not sent. */
export const OFF = "(off) ";

/**
 * @param {unknown} value
 * @returns {unknown}
 */
function applied(value) {
  if (Array.isArray(value))
    return value.filter((item) => !(typeof item === "string" && item.startsWith(OFF))).map(applied);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, key === "meta" ? part : applied(part)]));
}

/**
 * @param {State} state
 * @param {boolean} [isTurn] Whether real dice go to the request's match. Otherwise what was thrown is only replayed.
 * @returns {Required<Call>}
 */
export function rollCall(state, isTurn) {
  const request = without(state.request, "fields", "events");
  const bare = without(request, "seed", "dice", ...(isTurn ? [] : ["match"]));
  return { path: route(state), body: JSON.stringify(applied(state.thrown ? { ...bare, ...state.thrown } : request)) };
}

/**
 * Reads one unit by itself.
 * @param {string} ruleset
 * @param {unknown} unit
 * @param {unknown} house_rules
 * @returns {Call}
 */
export function unitCall(ruleset, unit, house_rules) {
  return { path: "v1/units", body: JSON.stringify({ ruleset, unit: applied(unit), house_rules }) };
}

/**
 * @param {State} state
 * @returns {Required<Call>}
 */
export function oddsCall(state) {
  const request = { estimate: true, ...without(state.request, "seed", "dice", "match") };
  return { path: `${route(state)}/odds`, body: JSON.stringify(applied(request)) };
}
