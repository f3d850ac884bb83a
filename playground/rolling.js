// Rolls what is on the table, with the service's dice or with real ones, and fills the tray.

/** @import { Needed, NextRoll, Problem, RollRecord, Step, Thrown } from "./types.js" */
/** @import { Answer } from "./api.js" */
/** @import { Entered } from "./entered.js" */
import { beside, remember, settle, visit } from "./address.js";
import { Latest, rollCall } from "./api.js";
import { current, setRequest } from "./current.js";
import { byId, fill } from "./dom.js";
import { draw, fromTrail, thrownFor } from "./entered.js";
import { getAt, parse, without } from "./json.js";
import { announce, problemBox, toast } from "./messages.js";
import { drawOdds, loadOdds, markProblem } from "./odds-panel.js";
import { plain } from "./plain.js";
import { instruction, typedFaces } from "./real-dice.js";
import { drawRequest } from "./request-panel.js";
import { atTurn, outsideMatch, ticketOf } from "./ticket.js";
import { emptyTray, keptView, recordView, waitingView } from "./tray.js";
import { verifyText } from "./verify.js";
import { count } from "./words.js";

/** @typedef {"roll" | "dice" | "link" | "label"} Cause */

const tray = byId("record", HTMLElement);
const requests = new Latest();

/** @type {Entered[]} The real dice that the service has taken. */
let entered = [];
/** @type {Entered[]} Those that wait for their step to come again. */
let spare = [];
/** @type {Needed | undefined} */
let needed;
/** Whether real dice have been begun, and have not yet made a record. */
let unfinished = false;
/** Counts the rolls with real dice, so that each has its own entry in the history. */
let attempt = 0;

/** Those in the prompt's box, which the service has not seen. */
function typed() {
  const need = needed;
  return need ? typedFaces(tray, need).map((face) => thrownFor(need, face)) : [];
}

export function isEnteringDice() {
  return unfinished && entered.length + spare.length + typed().length > 0;
}

/** Empties the tray, as the situation has changed. Real dice are put by. */
export function setRollAside() {
  requests.cancel();
  spare = [...entered, ...typed(), ...spare];
  [entered, needed, current.record, current.text] = [[], undefined, undefined, undefined];
  current.state = { ...current.state, thrown: undefined };
  tray.removeAttribute("aria-busy");
  fill(tray, spare.length > 0 ? keptView(spare.length, () => feed([], spare)) : emptyTray());
}

/** Shows the roll that the address holds, if any. */
export function openRoll() {
  const { thrown } = current.state;
  [entered, spare, needed, unfinished] = [[], [], undefined, false];
  setRollAside();
  current.state = { ...current.state, thrown };
  const { record: text } = beside();
  if (!thrown) return;
  if (!text) return roll(thrown, "link");
  show({ ok: true, body: /** @type {RollRecord} */ (parse(text)), text }, thrown, "link");
}

/** A record of real dice is made again with its new label. A random roll cannot be, and stays as it is. */
export function relabel() {
  const { record, state } = current;
  if (record?.source === "supplied" && !record.match) roll(state.thrown, "label");
}

/**
 * @param {Thrown | undefined} thrown Without it, the request is sent as it stands.
 * @param {Cause} cause
 * @returns {Promise<Answer<RollRecord> | undefined>}
 */
async function ask(thrown, cause) {
  if (cause !== "link") settle();
  tray.setAttribute("aria-busy", "true");
  const { state } = current;
  // Showing a roll again must never spend a turn.
  const isTurn = cause === "roll" || cause === "dice";
  const alone = isTurn ? undefined : await outsideMatch(state);
  if (state !== current.state) return undefined;
  if (alone?.ok === false) return alone;
  const { request } = alone?.body ?? state;
  const include = [...new Set([request.include ?? [], "next"].flat())];
  return requests.send(rollCall({ ...state, request: { ...request, include }, thrown }, isTurn));
}

/**
 * @param {Thrown | undefined} thrown
 * @param {Cause} cause
 */
async function roll(thrown, cause) {
  const answer = await ask(thrown, cause);
  if (!answer) return;
  [entered, spare] = [[], []];
  show(answer, thrown, cause);
}

/**
 * Sends real dice, and then each spare one as its step comes.
 * @param {Entered[]} dice
 * @param {Entered[]} waiting
 */
async function feed(dice, waiting) {
  [entered, spare, needed, unfinished] = [dice, waiting, undefined, true];
  for (let unused = 0; ; ) {
    const thrown = { dice: entered.map(({ face }) => face) };
    const answer = await ask(thrown, "dice");
    if (!answer) return;
    const need = answer.ok ? undefined : answer.problem.needed;
    const { taken, rest, surplus } = need ? draw(spare, need, entered.at(-1)) : { taken: [], rest: spare, surplus: 0 };
    [entered, spare] = [[...entered, ...taken], answer.ok ? [] : rest];
    unused += answer.ok ? rest.length : surplus;
    if (taken.length > 0) continue;
    if (unused > 0) toast(`${count(unused, "die is", "dice are")} no longer needed`);
    return show(answer, thrown, "dice");
  }
}

/**
 * @param {number} index
 * @param {number} face
 */
function mend(index, face) {
  feed([...entered.slice(0, index), { ...entered[index], face }], [...entered.slice(index + 1), ...typed(), ...spare]);
}

const undo = () => feed(entered.slice(0, -1), spare);

function startAgain() {
  attempt += 1;
  feed([], []);
}

/** @param {NextRoll} next */
function carryOn({ resolution, input }) {
  const request = { ...without(current.state.request, "seed", "dice", "fields", "events"), input };
  visit({ ruleset: current.state.ruleset, resolution, request });
  byId("roll", HTMLElement).focus({ preventScroll: true });
  byId("table", HTMLElement).scrollIntoView({ block: "start" });
}

/**
 * @param {RollRecord} record
 * @param {string} text
 * @param {Cause} cause
 */
function showRecord(record, text, cause) {
  const thrown = typeof record.seed === "string" ? { seed: record.seed } : { dice: record.dice };
  // What a match has logged cannot be taken back.
  const canChange = "dice" in thrown && record.dice.length > 0 && !record.match;
  [current.state, current.record, current.text] = [{ ...current.state, thrown }, record, text];
  [entered, unfinished] = [canChange ? fromTrail(record.trail) : [], false];
  if (record.match && Number(ticketOf(current.state.request)?.turn) <= record.match.turn) {
    setRequest(atTurn(current.state.request, record.match.turn + 1));
  }
  // The match's units may have changed since the odds were found.
  if (record.match && cause !== "link") loadOdds();
  const verify = () => {
    settle();
    verifyText(text);
    location.hash = "verify";
  };
  const corrections = canChange ? { undo, mend } : {};
  fill(tray, ...recordView(record, text, { ...corrections, verify, carryOn }));
  announce(record.summary);
}

/**
 * @param {Needed} need
 * @param {Step[]} trail
 * @param {number[]} dice
 */
function showPrompt(need, trail, dice) {
  entered = fromTrail(trail);
  [current.state, needed, unfinished] = [{ ...current.state, thrown: { dice } }, need, true];
  const add = (/** @type {number[]} */ faces) =>
    feed([...entered, ...faces.map((face) => thrownFor(need, face))], spare);
  const isTurn = Boolean(ticketOf(current.state.request));
  fill(tray, ...waitingView(trail, need, { add, undo, mend, startAgain, isTurn }));
  announce([instruction(need), need.hint].filter(Boolean).join(". "));
}

/**
 * @param {Problem} problem
 * @param {Thrown | undefined} thrown
 * @param {Cause} cause
 */
function showProblem(problem, thrown, cause) {
  current.state = { ...current.state, thrown };
  let placed = markProblem(problem);
  if (problem.next_turn) setRequest(atTurn(current.state.request, problem.next_turn));
  if (problem.code === "wrong_turn") {
    const detail = `Nothing was rolled, as the match is at turn ${problem.next_turn}. The ticket now has that turn.`;
    placed = { ...problem, detail, errors: [] };
  }
  fill(
    tray,
    problemBox(placed, () => (cause === "dice" ? feed(entered, spare) : roll(thrown, cause))),
  );
  announce(`${placed.title}. ${plain(placed.errors?.[0]?.detail ?? placed.detail)}`);
}

/**
 * @param {Answer<RollRecord>} answer
 * @param {Thrown | undefined} thrown
 * @param {Cause} cause
 */
function show(answer, thrown, cause) {
  [needed, current.record, current.text] = [undefined, undefined, undefined];
  tray.classList.toggle("tumbling", cause === "roll");
  if (answer.ok) {
    showRecord(answer.body, answer.text, cause);
  } else if (answer.problem.needed) {
    const dice = getAt(thrown ?? current.state.request, ["dice"]);
    showPrompt(answer.problem.needed, answer.problem.trail ?? [], Array.isArray(dice) ? dice.map(Number) : []);
  } else {
    showProblem(answer.problem, thrown, cause);
  }
  drawOdds();
  drawRequest();
  tray.setAttribute("aria-busy", "false");
  // The reader may have gone to another page while the answer was on its way.
  if (cause === "link" || byId("play", HTMLElement).hidden) return;
  remember({ roll: "", dice: `dice ${attempt}`, label: "/label" }[cause]);
  if (cause !== "label") reveal(cause);
}

/**
 * Brings the reader to what a roll needs or has done, which on a phone is below the form.
 * @param {Cause} cause
 */
function reveal(cause) {
  // Focus in the text box would raise a phone's keyboard over the keypad.
  const keypad = matchMedia("(pointer: coarse)").matches ? tray.querySelector(".keypad button") : null;
  const prompt = keypad ?? tray.querySelector("#faces");
  const invalid = tray.querySelector(".problem") && document.querySelector("#form [aria-invalid]");
  const next = prompt ?? invalid;
  if (next instanceof HTMLElement) {
    next.focus({ preventScroll: true });
    (next.closest(".prompt") ?? next).scrollIntoView({ block: "nearest" });
    return;
  }
  const result = tray.querySelector(".result");
  if (cause === "dice" && result instanceof HTMLElement) result.focus({ preventScroll: true });
  const { top } = tray.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) byId("dice", HTMLElement).scrollIntoView();
}

export function rollAfresh() {
  unfinished = false;
  roll(undefined, "roll");
}

/** Goes on with real dice that were begun, or else begins. */
export function useRealDice() {
  if (needed) reveal("dice");
  else if (unfinished) feed(entered, spare);
  else startAgain();
}
