// What the dice tray holds: nothing yet, a roll that waits for real dice, or a record.

/** @import { Needed, RollRecord, Step } from "./types.js" */
import { copy } from "./clipboard.js";
import { button, h } from "./dom.js";
import { noticeList } from "./messages.js";
import { dicePrompt } from "./real-dice.js";
import { dieFace, trailView } from "./trail.js";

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

/** @param {() => void} [undo] */
function undoButton(undo) {
  return undo && button("Undo the last dice", undo, { id: "undo" });
}

/**
 * @param {Step[]} trail
 * @param {Needed} needed
 * @param {string[]} failures
 * @param {{add: (faces: number[]) => void, undo?: () => void}} actions
 */
export function waitingView(trail, needed, failures, { add, undo }) {
  return [
    trailView(trail, failures),
    dicePrompt(needed, add),
    undo && h("div", { class: "buttons" }, undoButton(undo)),
  ];
}

/** @param {RollRecord} record */
function origin({ source, seed, dice }) {
  if (dice.length === 0) return ["No dice were needed."];
  if (source === "supplied") return ["Real dice, as they were typed in."];
  return [source === "seed" ? "Rolled from the given seed " : "Rolled with the fresh seed ", h("code", {}, seed)];
}

/**
 * @param {RollRecord} record
 * @param {string} text The record as the service wrote it.
 * @param {string[]} failures
 * @param {{verify: () => void, undo?: () => void}} actions
 */
export function recordView(record, text, failures, { verify, undo }) {
  return [
    h(
      "div",
      { class: "result", tabindex: -1 },
      record.label && h("p", { class: "label" }, record.label),
      h("p", { class: "summary" }, record.summary),
    ),
    trailView(record.trail, failures),
    noticeList(record.notices),
    h("p", { class: "origin" }, ...origin(record)),
    h(
      "div",
      { class: "buttons" },
      undoButton(undo),
      button("Copy record", () => copy(text, "Record")),
      button("Verify this roll", verify),
    ),
  ];
}
