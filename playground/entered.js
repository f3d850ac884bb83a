// Real dice, each with what it was thrown for. When an early die or the situation changes, the later dice go to the
// same steps as before, and never slide into another.

/** @import { Needed, Step } from "./types.js" */

/** @typedef {{face: number, step: string, purpose: string}} Entered */

/**
 * @param {{step: string, side: string, sides: number, because?: string}} need
 * @param {number} face
 * @returns {Entered}
 */
export function thrownFor({ step, side, sides, because }, face) {
  return { face, step: `${side} ${step}`, purpose: `${side} ${step} d${sides} ${because ?? ""}` };
}

/**
 * For dice that came in a link or a record.
 * @param {Step[]} trail
 */
export function fromTrail(trail) {
  const dice = trail.flatMap(({ step, side, dice }) => dice.map((die) => ({ ...die, step, side })));
  return dice.sort((a, b) => a.index - b.index).map((die) => thrownFor(die, die.face));
}

/**
 * Takes from the spare dice those that were thrown for what is needed now.
 * @param {Entered[]} spare
 * @param {Needed} needed
 * @param {Entered} [last] The die before, whose step may have had more dice than it now takes.
 */
export function draw(spare, needed, last) {
  const { step, purpose } = thrownFor(needed, 0);
  const isSurplus = (/** @type {Entered} */ die) =>
    die.purpose !== purpose && (die.purpose === last?.purpose || (die.step === last?.step && step !== last.step));
  const lengthOf = (/** @type {Entered[]} */ dice, /** @type {(die: Entered) => boolean} */ holds) =>
    dice.every(holds) ? dice.length : dice.findIndex((die) => !holds(die));
  const surplus = lengthOf(spare, isSurplus);
  const useful = spare.slice(surplus);
  const taken = Math.min(
    lengthOf(useful, (die) => die.purpose === purpose),
    needed.count,
  );
  return { taken: useful.slice(0, taken), rest: useful.slice(taken), surplus };
}
