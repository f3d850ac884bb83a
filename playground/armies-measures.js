// What a table can ask, as the catalogue tells it: which resolutions, and which measures of each.

/** @import { Cell, Resolution, Ruleset } from "./armies-types.js" */
import { shapeOf } from "./schema.js";
import { words } from "./words.js";

/**
 * @typedef {object} Measure
 * @property {string} id
 * @property {string} title
 * @property {string} [description]
 * @property {boolean} chance
 * @property {string[]} fields The outcome fields that it reads.
 * @property {(means: NonNullable<Cell["means"]>) => number | undefined} read
 */

const POINTS = "points_lost";

/**
 * The acting side and the opposing one.
 * @param {Resolution} resolution
 */
export function sidesOf({ sides }) {
  return ["acting", "opposing"].flatMap((role) =>
    sides.flatMap((side) => (side.role === role && side.unit ? [{ name: side.name, unit: side.unit }] : [])),
  );
}

/**
 * The resolutions in which one unit attacks another, which are those that can cost points.
 * @param {Ruleset} ruleset
 */
export function fightsOf({ resolutions }) {
  const isFight = (/** @type {Resolution} */ resolution) =>
    sidesOf(resolution).length === 2 && resolution.outcome_schema.properties?.[POINTS];
  return Object.keys(resolutions).filter((name) => isFight(resolutions[name]));
}

/** @param {unknown} mean */
function numberOf(mean) {
  return typeof mean === "number" ? mean : undefined;
}

/**
 * @param {Resolution} resolution
 * @param {string} field
 * @returns {Measure[]} One for a number or a flag, and one for each name that the field can have.
 */
function measuresOfField({ outcome_schema }, field) {
  const { type, enum: names, description } = shapeOf(outcome_schema.properties?.[field] ?? {});
  const common = { description, fields: [field] };
  if (names) {
    return names.map((name) => ({
      ...common,
      id: `${field}=${name}`,
      title: `${words(field)}: ${words(name).toLowerCase()} (chance)`,
      chance: true,
      read: (means) => (typeof means[field] === "object" ? (means[field][name] ?? 0) : undefined),
    }));
  }
  if (!["boolean", "integer", "number"].includes(type)) return [];
  const chance = type === "boolean";
  const title = `${words(field)} (${chance ? "chance" : "average"})`;
  return [{ ...common, id: field, title, chance, read: (means) => numberOf(means[field]) }];
}

/**
 * @param {Resolution} resolution
 * @returns {{main: Measure[], more: Measure[]}} The main ones are those of its headline, and points.
 */
export function measuresOf(resolution) {
  const fields = Object.keys(resolution.outcome_schema.properties ?? {});
  const own = `${sidesOf(resolution)[0].name}_${POINTS}`;
  const first = [...new Set([...resolution.headline, POINTS])];
  const of = (/** @type {string[]} */ some) => some.flatMap((field) => measuresOfField(resolution, field));
  /** @type {Measure} */
  const traded = {
    id: "traded",
    title: "Points traded (average)",
    description: "The points that the enemy loses, less those that the attacking unit loses.",
    chance: false,
    fields: [POINTS, own],
    read(means) {
      const [won, lost] = [numberOf(means[POINTS]), numberOf(means[own])];
      return won === undefined || lost === undefined ? undefined : won - lost;
    },
  };
  return {
    main: [...of(first), ...(fields.includes(own) ? [traded] : [])],
    more: of(fields.filter((field) => !first.includes(field))),
  };
}

/**
 * The measure that was chosen if this resolution has it, or else the one that best compares unlike units.
 * @param {Resolution} resolution
 * @param {string | undefined} chosen
 */
export function measureFor(resolution, chosen) {
  const { main, more } = measuresOf(resolution);
  const win = main.find(({ id }) => id.endsWith(`=${sidesOf(resolution)[0].name}`));
  const withId = (/** @type {string | undefined} */ wanted) => [...main, ...more].find(({ id }) => id === wanted);
  return withId(chosen) ?? win ?? withId("traded") ?? withId(POINTS) ?? main[0];
}
