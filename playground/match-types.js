// The parts of a match, its log and a verdict that the pages read.

/** @import { Notice, RollRecord } from "./types.js" */

/**
 * @typedef {{
 *   id: string, commitment: string, ruleset: {id: string}, players: string[], real_dice: boolean, label?: string,
 *   referee?: boolean, house_rules?: object, opened_at: string
 * }} Terms
 */
/** @typedef {{dice: number, real_dice: number, successes: number, expected: number, z: number}} Luck */
/**
 * @typedef {Terms & {
 *   next_turn: number, last_event: number, round: number, closed: boolean, closing?: string[], expires_at: string,
 *   luck: Record<string, Luck>, notices: Notice[]
 * }} Status
 */
/** @typedef {Record<string, {player: string, summary: string}>} Units */
/**
 * @typedef {{
 *   number: number, player: string, kind: string, turn?: number, text?: string, winner?: string, round?: number,
 *   units?: Units, edited?: string[], after_turn: number, at: string
 * }} Note
 */
/** @typedef {{turn: number, player: string, at: string, units?: {name?: string, changed?: string[]}[]}} Turn */
/** @typedef {RollRecord & {resolution: string, match: Turn, error?: {detail: string}}} Roll */
/** @typedef {{id: number, type: string, data: string}} MatchEvent */

/** @typedef {{code: string, pointer: string, detail: string}} Objection */
/** @typedef {{valid: boolean, proves: string[], problems: Objection[], rules_changed?: boolean}} Verdict */
/** @typedef {{match: Terms, rolls: number, notes: number, closed: boolean, signed_at: string}} Head */
/** @typedef {{valid: boolean, head?: Head, problems: Objection[], review: Record<string, number[]>}} LogVerdict */
/** @typedef {{valid: boolean, results: Verdict[], log?: LogVerdict}} Verdicts */

export {};
