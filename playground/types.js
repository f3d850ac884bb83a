// The parts of the service's answers that the page reads. openapi/openapi.json has them in full.

/** @typedef {Record<string, unknown>} JsonObject */
/** @typedef {string[]} Path The keys from the request down to a value. */

/**
 * @typedef {{
 *   type?: string | string[], title?: string, description?: string, default?: unknown, enum?: string[],
 *   minimum?: number, maximum?: number, properties?: Record<string, Schema>, required?: string[], items?: Schema,
 *   minItems?: number, maxItems?: number, oneOf?: Schema[], "x-unit"?: string, "x-line"?: string, "x-patch"?: boolean
 * }} Schema `x-patch` is the page's own mark, for an object of house rules.
 */

/** @typedef {{code: string, detail: string, written?: string, suggestion?: string}} Notice */
/** @typedef {{game: string, name: string, current: boolean}} Edition */
/** @typedef {{id: string, title: string, resolutions: string[], edition?: Edition}} Listing */
/** @typedef {{name: string, role: string, unit?: string}} Side */
/** @typedef {{field: string, side?: string, by?: string}} Figure */
/** @typedef {{name: string, takes_number?: boolean, effect?: string, example?: string}} SpecialRule */
/**
 * @typedef {{
 *   summary: string, headline: string[], lead: Figure[], sides: Side[], input_schema: Schema, outcome_schema: Schema,
 *   example: JsonObject
 * }} Resolution
 */
/**
 * @typedef {{
 *   id: string, title: string, game: string, parameters: JsonObject, special_rules: SpecialRule[],
 *   usual_fields: string[], resolutions: Record<string, Resolution>
 * }} Ruleset
 */

/** @typedef {{compare: string, value: number}} Target */
/**
 * @typedef {{
 *   index: number, sides: number, face: number, result: string, failed?: boolean, reroll_of?: number, because?: string
 * }} Die
 */
/**
 * @typedef {{
 *   step: string, side: string, text: string, dice: Die[], target?: Target, successes?: number, expected?: number
 * }} Step
 */
/** @typedef {{label: string, resolution: string, input: JsonObject, player?: string}} NextRoll */
/**
 * @typedef {{
 *   input: JsonObject, source: string, seed?: string, label?: string, dice: number[], trail: Step[],
 *   outcome: JsonObject, summary: string, notices: Notice[], house_rules?: JsonObject, receipt?: string,
 *   match?: {id: string, turn: number, player: string}, next?: NextRoll[]
 * }} RollRecord
 */

/** @typedef {{value: unknown, p: number, at_least?: number}} Chance */
/** @typedef {{mean?: number | null, distribution: Chance[]}} Distribution */
/** @typedef {{reasons: string[], text: string}} Forbidden */
/**
 * @typedef {{
 *   label?: string, input: JsonObject, notices: Notice[], forbidden?: Forbidden, odds: Record<string, Distribution>,
 *   estimate?: {samples: number, margin: number}
 * }} Odds
 */

/** @typedef {{pointer: string, detail: string}} Fault */
/**
 * @typedef {{
 *   count: number, sides: number, step: string, side: string, target?: Target, because?: string, text?: string,
 *   hint?: string
 * }} Needed
 */
/**
 * @typedef {{
 *   code: string, title: string, detail: string, errors?: Fault[], needed?: Needed, trail?: Step[], wait?: number,
 *   pool?: {step: string, side: string, count: number, most: number}, next_turn?: number
 * }} Problem `wait` is the answer's Retry-After.
 */

/** @typedef {{seed: string} | {dice: number[]}} Thrown What makes a roll come out the same again. */
/** @typedef {{ruleset: string, resolution: string, request: JsonObject, thrown?: Thrown}} State */

export {};
