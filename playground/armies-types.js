// The parts of an army list and of a table of matchups that the Armies page reads, and what the page keeps.

/** @import { JsonObject, Problem, Schema } from "./types.js" */

/** @typedef {{code: string, detail: string, rules?: string[], written?: string}} Notice */
/** @typedef {{name: string, at: string, chosen: number, options: {name: string, value: unknown}[]}} Choice */
/**
 * @typedef {{
 *   name: string, points: number, models: number, leaders: string[], unit: JsonObject, choices: Choice[],
 *   notices: Notice[], picks?: number[], benched?: boolean
 * }} Unit The page adds `picks`, the option taken of each choice, and `benched`, for one that is left out of the table.
 */
/**
 * @typedef {{
 *   ruleset: string, name: string, points: number, units: Unit[], unread: {name: string, detail: string}[],
 *   notices: Notice[]
 * }} Army
 */

/** @typedef {{name: string, role: string, unit?: string}} Side */
/**
 * @typedef {{
 *   summary: string, sides: Side[], headline: string[], input_schema: Schema, outcome_schema: Schema,
 *   example: {input: JsonObject}
 * }} Resolution
 */
/** @typedef {{id: string, title: string, resolutions: Record<string, Resolution>}} Ruleset */

/**
 * @typedef {{
 *   means?: Record<string, number | Record<string, number>>, estimate?: {margin: number}, notices?: Notice[],
 *   forbidden?: {text: string}, error?: Problem
 * }} Cell
 */
/** @typedef {{notices?: Notice[]}} Entrant */
/** @typedef {{attackers: Entrant[], defenders: Entrant[], notices: Notice[], cells: Cell[][]}} Table */

/**
 * @typedef {object} Session
 * @property {(Army | null)[]} armies
 * @property {number} acting Which of the two attacks.
 * @property {string} [resolution]
 * @property {string} [measure]
 * @property {Record<string, JsonObject>} inputs What is set beside the units, by ruleset and resolution.
 * @property {number[]} [opened] The row and the column of the cell that was opened in Play.
 */

export {};
