// Where a resolution's input holds units, from what the catalogue says of its sides.

/** @import { Resolution, Ruleset } from "./types.js" */
/** @import { Shape } from "./schema.js" */
import { shapeOf } from "./schema.js";

/** @typedef {{field?: string, role: string, list: boolean, shape: Shape}} Slot No `field` means the input itself. */

/**
 * @param {Resolution} resolution
 * @returns {Slot[]}
 */
function named({ sides, input_schema }) {
  return sides.flatMap(({ unit, role }) => {
    if (!unit) return [];
    const shape = shapeOf(input_schema.properties?.[unit] ?? {});
    const list = shape.type === "array";
    return [{ field: unit, role, list, shape: list ? shapeOf(shape.items ?? {}) : shape }];
  });
}

/** @param {Ruleset} ruleset */
export function allSlots(ruleset) {
  return Object.values(ruleset.resolutions).flatMap(named);
}

/**
 * A defender that is alone in a resolution is called acting there, but it is still the unit that defends elsewhere.
 * @param {Ruleset} ruleset
 * @param {Resolution} resolution
 * @returns {Slot[]}
 */
export function slotsOf(ruleset, resolution) {
  const all = allSlots(ruleset);
  const own = named(resolution);
  if (resolution.sides.length === 1 && own.length === 1) {
    const opposes = all.some(({ field, role }) => field === own[0].field && role === "opposing");
    return opposes ? [{ ...own[0], role: "opposing" }] : own;
  }
  if (own.some(({ role }) => role === "acting")) return own;
  const fields = Object.keys(resolution.input_schema.properties ?? {});
  const within = all.find(
    ({ shape }) => shape.properties && Object.keys(shape.properties).every((key) => fields.includes(key)),
  );
  return within ? [{ role: "acting", list: false, shape: within.shape }, ...own] : own;
}
