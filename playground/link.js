// The state as a URL fragment: #RULESET/RESOLUTION?request=BASE64URL&seed=SEED, or &dice=1.4.2 for real dice.
// A fragment reaches no server's log, and chat programs do not cut base64url short as they do brackets and quotes.

/** @import { JsonObject, State, Thrown } from "./types.js" */
import { isObject, without } from "./json.js";

/** @param {Partial<State>} state */
export function toFragment({ ruleset = "", resolution = "", request, thrown }) {
  const query = new URLSearchParams();
  // A match's token would let whoever has the link roll as that player.
  if (request) query.set("request", encode(without(request, "match")));
  if (thrown && "seed" in thrown) query.set("seed", thrown.seed);
  if (thrown && "dice" in thrown) query.set("dice", thrown.dice.join("."));
  return `#${encodeURIComponent(ruleset)}/${encodeURIComponent(resolution)}${String(query) && `?${query}`}`;
}

/**
 * @param {string} fragment
 * @returns {Partial<State> & {damaged?: boolean}} As much as could be read.
 */
export function fromFragment(fragment) {
  const [route, ...rest] = fragment.replace(/^#/, "").split("?");
  const query = new URLSearchParams(rest.join("?"));
  /** @type {Partial<State>} */
  const names = {};
  try {
    [names.ruleset, names.resolution] = route.split("/").map(decodeURIComponent);
    const request = query.get("request");
    return { ...names, request: request === null ? undefined : decode(request), thrown: thrownOf(query) };
  } catch {
    return { ...names, damaged: true };
  }
}

/**
 * @param {URLSearchParams} query
 * @returns {Thrown | undefined}
 */
function thrownOf(query) {
  const seed = query.get("seed");
  const dice = query.get("dice");
  if (seed !== null) return { seed };
  if (dice === null) return undefined;
  if (!/^(\d+(\.\d+)*)?$/.test(dice)) throw new SyntaxError("The dice are not numbers.");
  return { dice: dice ? dice.split(".").map(Number) : [] };
}

/** @param {JsonObject} request */
function encode(request) {
  const bytes = new TextEncoder().encode(JSON.stringify(request));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} text */
function decode(text) {
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  /** @type {unknown} */
  const request = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  if (!isObject(request)) throw new SyntaxError("The request is not an object.");
  return request;
}
