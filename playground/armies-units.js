// An army's units as they take the field: with their names told apart, and the reader's choices made.

/** @import { Army, Choice, Unit } from "./armies-types.js" */
/** @import { JsonObject } from "./types.js" */
import { getAt, isObject, withAt } from "./json.js";

/** The most a side that the matchups route takes. */
export const MOST_UNITS = 64;

/**
 * Units of one name are numbered, so that a row can be told from its twin.
 * @param {Army} army
 * @param {Unit} unit
 */
export function titleOf({ units }, unit) {
  const full = (/** @type {Unit} */ { name, leaders }) =>
    leaders.length ? `${name} with ${leaders.join(", ")}` : name;
  const twins = units.filter((other) => full(other) === full(unit));
  return twins.length > 1 ? `${full(unit)} ${twins.indexOf(unit) + 1}` : full(unit);
}

/** @param {Army} army */
export function fielded({ units }) {
  return units.filter(({ benched }) => !benched).slice(0, MOST_UNITS);
}

/**
 * JSON in which the order of keys does not matter.
 * @param {unknown} value
 */
function canonical(value) {
  return JSON.stringify(value, (_, part) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
}

/**
 * @param {JsonObject} unit
 * @param {Choice} choice
 * @param {number} pick
 */
function choose(unit, { at, chosen, options }, pick) {
  if (pick === chosen) return unit;
  const path = at.split("/").slice(1);
  const [before, after] = [options[chosen].value, options[pick].value];
  let value = after ?? undefined;
  if (Array.isArray(before) && Array.isArray(after)) {
    const items = [getAt(unit, path) ?? []].flat();
    for (const item of before) {
      const index = items.findIndex((held) => canonical(held) === canonical(item));
      if (index >= 0) items.splice(index, 1);
    }
    value = [...items, ...after];
  }
  return /** @type {JsonObject} */ (withAt(unit, path, value));
}

/**
 * The unit to send.
 * @param {Unit} entry
 */
export function armed({ unit, choices, picks }) {
  return choices.reduce((so, choice, index) => choose(so, choice, picks?.[index] ?? choice.chosen), unit);
}
