// The Play page: takes each edit to the state, and from there to the form, the odds, the dice and the address.

/** @import { JsonObject, Path, Ruleset, State } from "./types.js" */
import { rememberSoon, settle, startAfresh } from "./address.js";
import { clearBench } from "./carry.js";
import { copy } from "./clipboard.js";
import { current, currentResolution, setRequest } from "./current.js";
import { byId, fill } from "./dom.js";
import { buildForm } from "./form.js";
import { getAt, isObject, parse, pointer, same, withAt, without } from "./json.js";
import { readLine } from "./line.js";
import { toFragment } from "./link.js";
import { cancelOdds, clearOdds, drawOdds, loadOdds, standalone } from "./odds-panel.js";
import { drawRequest, rollCommand } from "./request-panel.js";
import { isEnteringDice, openRoll, relabel, rollAfresh, setRollAside, useRealDice } from "./rolling.js";
import { optionSchemas } from "./schema.js";

const TYPING_PAUSE_MS = 200;
/** No die depends on these, so a change to them leaves the roll and the odds as they are. */
const NOTES = ["label", "include"];

const form = byId("form", HTMLFormElement);
const json = byId("json", HTMLTextAreaElement);

let typing = 0;
let oddsAreDue = false;

/**
 * @param {Ruleset} ruleset
 * @param {State} state
 */
export function openTable(ruleset, state) {
  leaveTable();
  current.ruleset = ruleset;
  current.state = state;
  clearOdds();
  drawForm();
  openRoll();
  drawRequest();
  loadOdds();
}

/** Drops what is under way, so that nothing of this state reaches the page or the address later. */
export function leaveTable() {
  clearTimeout(typing);
  oddsAreDue = false;
  startAfresh();
  cancelOdds();
  setRollAside();
}

function drawForm() {
  const { ruleset } = current;
  const fields = buildForm(currentResolution().input_schema, optionSchemas(ruleset.parameters), {
    rules: ruleset.special_rules,
    usual: ruleset.usual_fields,
    get: (path) => getAt(current.state.request, path),
    set(path, value) {
      const request = /** @type {JsonObject} */ (withAt(current.state.request, path, value));
      edit(request, isTyping(getAt(current.state.request, path), value) ? pointer(path) : "", path);
      drawRequest();
    },
    read: (field, line) => readLine(ruleset, current.state.request.house_rules, field, line),
  });
  fill(form, ...fields);
}

/**
 * Whether an edit may be one of a run of keys, which Back undoes together.
 * @param {unknown} before
 * @param {unknown} value
 */
function isTyping(before, value) {
  return [before, value].every((one) => typeof one !== "boolean" && (typeof one !== "object" || one === null));
}

/**
 * @param {JsonObject} request
 * @param {string} change What a run of like edits share, or "" for one that stands alone.
 * @param {Path} [path]
 */
function edit(request, change, path) {
  settle(change);
  const isNote = same(without(request, ...NOTES), without(current.state.request, ...NOTES));
  setRequest(request);
  if (!isNote) {
    setRollAside();
    cancelOdds(path && pointer(path));
    drawOdds();
    oddsAreDue = true;
  }
  fill(byId("banner", HTMLElement));
  rememberSoon(change);
  clearTimeout(typing);
  typing = setTimeout(() => {
    settle();
    if (oddsAreDue) loadOdds();
    else relabel();
    oddsAreDue = false;
  }, TYPING_PAUSE_MS);
}

/** @param {JsonObject} request */
function replace(request) {
  edit(request, "");
  drawForm();
  drawRequest();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  // Enter in a field must not roll over real dice that are half entered.
  if (isEnteringDice() && document.activeElement?.matches("#form input")) useRealDice();
  else rollAfresh();
});
byId("real", HTMLElement).addEventListener("click", useRealDice);
json.addEventListener("input", () => {
  const request = parse(json.value);
  const fault = !isObject(request) && "This is not a JSON object, so the last good request still stands.";
  fill(byId("json-fault", HTMLElement), fault);
  if (!isObject(request)) return;
  edit(request, "json");
  drawForm();
  drawRequest(true);
});
byId("reset", HTMLElement).addEventListener("click", () => {
  const { match } = current.state.request;
  clearBench(current.ruleset);
  replace({ ...currentResolution().example, ...(match ? { match } : {}) });
});
byId("leave-match", HTMLElement).addEventListener("click", () => replace(without(standalone().request, "match")));
byId("copy-link", HTMLElement).addEventListener("click", () =>
  copy(location.origin + location.pathname + toFragment(standalone()), "Link"),
);
byId("copy-curl", HTMLElement).addEventListener("click", () => copy(rollCommand(), "Command"));
