// What the dice tray holds: nothing yet, a roll that waits for real dice, or a record.

/** @import { Needed, NextRoll, RollRecord, Step } from "./types.js" */
import { copy } from "./clipboard.js";
import { button, h } from "./dom.js";
import { noticeList } from "./messages.js";
import { dicePrompt, mender } from "./real-dice.js";
import { dieFace, trailView } from "./trail.js";
import { count } from "./words.js";

export function emptyTray() {
  return h(
    "div",
    { class: "empty" },
    h("div", { class: "pool" }, ...[5, 2, 6].map((face) => dieFace(6, face))),
    h(
      "p",
      {},
      "Roll to see every die, and where the result falls among the odds. Or throw your own, and type them in.",
    ),
  );
}

/**
 * @param {number} number How many real dice were put by when the situation changed.
 * @param {() => void} reuse
 */
export function keptView(number, reuse) {
  const text = `The situation has changed. You had entered ${count(number, "real die", "real dice")}.`;
  return h("div", { class: "empty" }, h("p", {}, text), button("Use the same dice", reuse));
}

/** @typedef {(index: number, face: number) => void} Mend */

const MEND_NOTE = "Press a die to change it.";

/**
 * @param {Step[]} trail
 * @param {Needed} needed
 * @param {{
 *   add: (faces: number[]) => void, undo: () => void, mend: Mend, startAgain: () => void, isTurn: boolean
 * }} actions
 */
export function waitingView(trail, needed, { add, undo, mend, startAgain, isTurn }) {
  const hasDice = trail.some((step) => step.dice.length > 0);
  // A step that is under way is in the trail already, just above.
  const text = needed.text === trail.at(-1)?.text ? undefined : needed.text;
  const { form, backspace } = dicePrompt({ ...needed, text }, add, isTurn);
  const takeBack = () => backspace() || undo();
  return [
    trailView(trail, mender(mend)),
    form,
    hasDice && h("p", { class: "origin" }, MEND_NOTE),
    hasDice && h("div", { class: "buttons" }, button("Undo the last die", takeBack), button("Start again", startAgain)),
  ];
}

/** @param {RollRecord} record */
function origin({ source, seed, dice, match }) {
  if (match) {
    const how = seed === undefined ? "with real dice" : "with the match's dice";
    return [`Logged as turn ${match.turn} of the match, by ${match.player}, ${how}.`];
  }
  if (dice.length === 0) return ["No dice were needed."];
  if (source === "supplied") return ["Real dice, as they were typed in."];
  return [source === "seed" ? "Rolled from the given seed " : "Rolled with the fresh seed ", h("code", {}, seed)];
}

/**
 * @param {RollRecord} record
 * @param {string} text The record as the service wrote it.
 * @param {{verify: () => void, carryOn: (next: NextRoll) => void, undo?: () => void, mend?: Mend}} actions
 */
export function recordView(record, text, { verify, carryOn, undo, mend }) {
  const next = (record.next ?? []).map((roll) => {
    const theirs = roll.player && roll.player !== record.match?.player;
    return button(theirs ? `${roll.label} (${roll.player})` : roll.label, () => carryOn(roll));
  });
  return [
    h(
      "div",
      { class: "result", tabindex: -1 },
      record.label && h("p", { class: "label" }, record.label),
      h("p", { class: "summary" }, record.summary),
    ),
    next.length > 0 && h("div", { class: "buttons next", role: "group", "aria-label": "Carry on" }, ...next),
    trailView(record.trail, mend && mender(mend)),
    noticeList(record.notices),
    h("p", { class: "origin" }, ...origin(record), record.receipt && " · Signed", mend && ` ${MEND_NOTE}`),
    h(
      "div",
      { class: "buttons" },
      undo && button("Undo the last die", undo),
      button("Copy record", () => copy(text, "Record")),
      button("Verify this roll", verify),
    ),
  ];
}
