// Takes a player's work to another resolution or edition, as far as it fits there.

/** @import { JsonObject, Ruleset, Schema, State } from "./types.js" */
/** @import { Slot } from "./slots.js" */
import { getAt, isObject, same, without } from "./json.js";
import { shapeOf } from "./schema.js";
import { slotsOf } from "./slots.js";

/**
 * Each game's units by role and kind. They outlast a resolution that has no place for them, and a look at another game.
 * @type {Map<string, unknown[]>}
 */
const bench = new Map();

/** @param {Ruleset} ruleset */
function gameOf({ game, id }) {
  return game === "scripted" ? id : game;
}

/**
 * @param {Ruleset} ruleset
 * @param {Slot} slot
 */
function seat(ruleset, { role, shape }) {
  return `${gameOf(ruleset)} ${role} ${shape.title ?? Object.keys(shape.properties ?? {})}`;
}

/**
 * The slots that have a seat on the bench: the first of each role and kind.
 * @param {Ruleset} ruleset
 * @param {string} resolution
 */
function seated(ruleset, resolution) {
  const slots = slotsOf(ruleset, ruleset.resolutions[resolution]).map((slot) => ({ ...slot, at: seat(ruleset, slot) }));
  return slots.filter((slot) => slots.find(({ at }) => at === slot.at) === slot);
}

/** @param {Ruleset} ruleset */
export function clearBench(ruleset) {
  for (const at of bench.keys()) if (at.startsWith(`${gameOf(ruleset)} `)) bench.delete(at);
}

/**
 * @param {JsonObject} object
 * @param {(key: string) => boolean} wanted
 */
function only(object, wanted) {
  return Object.fromEntries(Object.entries(object).filter(([key]) => wanted(key)));
}

/**
 * Puts a request's units on the bench, and gives the rest of its input.
 * @param {Ruleset} ruleset
 * @param {State} state
 */
function shelve(ruleset, { resolution, request }) {
  let rest = isObject(request.input) ? request.input : {};
  const untouched = same(rest, ruleset.resolutions[resolution].example.input);
  for (const { field, list, shape, at } of seated(ruleset, resolution)) {
    const isOwn = (/** @type {string} */ key) => (field ? key === field : Object.hasOwn(shape.properties ?? {}, key));
    const held = field ? rest[field] : only(rest, isOwn);
    rest = only(rest, (key) => !isOwn(key));
    if (held === undefined || held === null) continue;
    if (untouched) bench.delete(at);
    else bench.set(at, list ? [held].flat() : [held, ...(bench.get(at) ?? []).slice(1)]);
  }
  return untouched ? undefined : rest;
}

/**
 * Whether a field means the same in two resolutions.
 * @param {Schema | undefined} from
 * @param {Schema | undefined} to
 */
function alike(from, to) {
  const kind = (/** @type {Schema} */ schema) => {
    const { type, title, enum: names, items } = shapeOf(schema);
    return [type === "integer" ? "number" : type, title, names, items?.title];
  };
  return Boolean(from && to && same(kind(from), kind(to)));
}

/**
 * @param {Ruleset} from
 * @param {State} state
 * @param {Ruleset} to
 * @param {string} resolution
 * @returns {{request?: JsonObject, left: string[]}} No request where nothing is kept. `left` is what had no place.
 */
export function carry(from, state, to, resolution) {
  const rest = shelve(from, state);
  const [before, after] = [from.resolutions[state.resolution], to.resolutions[resolution]];
  const sameGame = gameOf(from) === gameOf(to);
  const example = /** @type {JsonObject} */ (after.example.input);
  /** @type {string[]} */
  const left = [];
  let input = { ...example };

  for (const { field, list, shape, at } of seated(to, resolution)) {
    const units = bench.get(at);
    if (!units) continue;
    if (!field) {
      const others = only(input, (key) => !Object.hasOwn(shape.properties ?? {}, key));
      input = { ...(isObject(units[0]) ? units[0] : { unit: units[0] }), ...others };
      // An enemy that the example does without would change what is asked.
    } else if (field in example || after.input_schema.required?.includes(field)) {
      input[field] = list ? units : units[0];
    }
  }
  if (sameGame && rest && resolution === state.resolution) {
    input = /** @type {JsonObject} */ (state.request.input);
  } else if (sameGame && rest) {
    for (const [key, value] of Object.entries(rest)) {
      if (same(value, getAt(before.example, ["input", key])) && !(key in example)) continue;
      if (alike(before.input_schema.properties?.[key], after.input_schema.properties?.[key])) input[key] = value;
      else left.push(key);
    }
  }

  // A match is played under one ruleset.
  const options = sameGame ? without(state.request, "input", "dice", "fields", "events") : {};
  if (from.id !== to.id) delete options.match;
  if (isObject(options.house_rules)) {
    const fits = (/** @type {string} */ key) => Object.hasOwn(to.parameters, key);
    left.push(...Object.keys(options.house_rules).filter((key) => !fits(key)));
    options.house_rules = only(options.house_rules, fits);
  }
  if (sameGame) left.push(...["fields", "events"].filter((key) => key in state.request));
  const request = { input, ...options };
  return { request: same(request, after.example) ? undefined : request, left };
}
