// Keeps the form, the odds, the dice and the address in step with one state.

/** @import { JsonObject, Odds, Path, Problem, RollRecord, Ruleset, State, Thrown } from "./types.js" */
/** @import { Answer } from "./api.js" */
import { Latest, oddsCall, rollCall, send } from "./api.js";
import { copy } from "./clipboard.js";
import { curl } from "./curl.js";
import { byId, fill, h } from "./dom.js";
import { showFaults } from "./faults.js";
import { buildForm } from "./form.js";
import { getAt, isObject, parse, withAt, without } from "./json.js";
import { toFragment } from "./link.js";
import { announce, problemBox } from "./messages.js";
import { headline, oddsView } from "./odds.js";
import { instruction } from "./real-dice.js";
import { optionSchemas } from "./schema.js";
import { emptyTray, recordView, waitingView } from "./tray.js";
import { verifyText } from "./verify.js";

const TYPING_PAUSE_MS = 200;

const form = byId("form", HTMLFormElement);
const json = byId("json", HTMLTextAreaElement);
const jsonFault = byId("json-fault", HTMLElement);
const oddsPanel = byId("odds", HTMLElement);
const tray = byId("record", HTMLElement);
const oddsRequests = new Latest();
const rollRequests = new Latest();

/** @type {Ruleset} */
let ruleset;
/** @type {State} */
let state;
/** @type {Odds | undefined} */
let odds;
/** @type {JsonObject | undefined} */
let outcome;
/**
 * How many real dice there were before each entry, for undo.
 * @type {number[]}
 */
let entries = [];
/** What made the newest entry of the history. A run of edits, or of real dice, makes only one. */
let lastChange = "";
let typing = 0;

/**
 * @param {Ruleset} rules
 * @param {State} opened
 */
export function openTable(rules, opened) {
  leaveTable();
  ruleset = rules;
  state = opened;
  odds = undefined;
  lastChange = "";
  clearRoll();
  fill(oddsPanel);
  drawForm();
  drawJson();
  drawCurl();
  loadOdds();
  if (state.thrown) roll(state.thrown, "link");
}

/** Drops what is under way, so that nothing of this state reaches the page or the address later. */
export function leaveTable() {
  clearTimeout(typing);
  oddsRequests.cancel();
  rollRequests.cancel();
}

/** @param {string} change */
function remember(change) {
  const fragment = toFragment(state);
  if (fragment === location.hash) return;
  if (change === lastChange && change !== "roll") history.replaceState(null, "", fragment);
  else history.pushState(null, "", fragment);
  lastChange = change;
  byId("to-play", HTMLAnchorElement).href = fragment;
}

/**
 * @param {Path} path
 * @param {unknown} value
 */
function requestWith(path, value) {
  return /** @type {JsonObject} */ (withAt(state.request, path, value));
}

function drawForm() {
  const fields = buildForm(ruleset.resolutions[state.resolution].input_schema, optionSchemas(ruleset.parameters), {
    rules: ruleset.special_rules,
    get: (path) => getAt(state.request, path),
    set(path, value) {
      edit(requestWith(path, value));
      drawJson();
    },
    async understand(path, value) {
      // A roll repeats its input as odds do, and is never too much work to solve.
      const request = without(requestWith(path, value), "include");
      /** @type {Answer<RollRecord>} */
      const answer = await send(rollCall({ ...state, request, thrown: { seed: "line" } }));
      return answer.ok ? { value: getAt(answer.body, path) } : { problem: answer.problem };
    },
  });
  fill(form, ...fields);
}

function drawJson() {
  json.value = JSON.stringify(state.request, null, 2);
  fill(jsonFault);
}

function drawCurl() {
  byId("curl", HTMLTextAreaElement).value = curl(rollCall(state));
  byId("curl-odds", HTMLTextAreaElement).value = curl(oddsCall(state));
}

/** @param {JsonObject} request */
function edit(request) {
  leaveTable();
  state = { ...state, request, thrown: undefined };
  clearRoll();
  drawOdds();
  odds = undefined;
  drawCurl();
  fill(byId("banner", HTMLElement));
  byId("to-play", HTMLAnchorElement).href = toFragment(state);
  oddsPanel.setAttribute("aria-busy", "true");
  typing = setTimeout(() => {
    // A roll made in the pause has put the edit in the address already.
    if (!state.thrown) remember("edit");
    loadOdds();
  }, TYPING_PAUSE_MS);
}

function clearRoll() {
  outcome = undefined;
  entries = [];
  tray.removeAttribute("aria-busy");
  fill(tray, emptyTray());
}

function drawOdds() {
  if (odds) fill(oddsPanel, ...oddsView(odds, ruleset.resolutions[state.resolution], outcome));
}

async function loadOdds() {
  oddsPanel.setAttribute("aria-busy", "true");
  /** @type {Answer<Odds> | undefined} */
  const answer = await oddsRequests.send(oddsCall(state));
  if (!answer) return;
  odds = answer.ok ? answer.body : undefined;
  const problem = answer.ok ? undefined : answer.problem;
  showFaults(form, problem?.code === "invalid_input" ? (problem.errors ?? []) : []);
  if (problem) fill(oddsPanel, oddsProblem(problem));
  drawOdds();
  const brief = answer.ok ? headline(answer.body, ruleset.resolutions[state.resolution]) : answer.problem.title;
  fill(byId("headline", HTMLElement), brief);
  if (!state.thrown) announce(problem ? `${brief}. ${problem.detail}` : brief);
  oddsPanel.setAttribute("aria-busy", "false");
}

/** @param {Problem} problem */
function oddsProblem(problem) {
  if (problem.code !== "too_much_work") return problemBox(problem, loadOdds);
  const title = h("strong", {}, "These odds are too much work to find exactly. You can still roll.");
  return h("div", { class: "card stack" }, title, h("p", { class: "note" }, problem.detail));
}

/**
 * @param {Thrown | undefined} thrown Without it, the request is sent as it stands.
 * @param {"roll" | "dice" | "link"} cause
 */
async function roll(thrown, cause) {
  tray.setAttribute("aria-busy", "true");
  /** @type {Answer<RollRecord> | undefined} */
  const answer = await rollRequests.send(rollCall({ ...state, thrown }));
  if (!answer) return;
  const typed = getAt(thrown ?? state.request, ["dice"]);
  const dice = Array.isArray(typed) ? typed.map(Number) : [];
  const undo = dice.length > 0 ? () => roll({ dice: dice.slice(0, entries.pop() ?? -1) }, "dice") : undefined;
  outcome = answer.ok ? answer.body.outcome : undefined;
  tray.classList.toggle("tumbling", cause === "roll");

  if (answer.ok) {
    const { body, text } = answer;
    state = { ...state, thrown: typeof body.seed === "string" ? { seed: body.seed } : { dice: body.dice } };
    fill(tray, ...recordView(body, text, ruleset.failures, { undo, verify: () => verify(text) }));
    announce(body.summary);
  } else if (answer.problem.needed) {
    const { needed, trail = [] } = answer.problem;
    const add = (/** @type {number[]} */ faces) => {
      if (entries.at(-1) !== dice.length) entries.push(dice.length);
      roll({ dice: [...dice, ...faces] }, "dice");
    };
    state = { ...state, thrown: { dice } };
    fill(tray, ...waitingView(trail, needed, ruleset.failures, { add, undo }));
    announce(instruction(needed));
  } else {
    state = { ...state, thrown };
    fill(
      tray,
      problemBox(answer.problem, () => roll(thrown, cause)),
    );
    if (answer.problem.code === "invalid_input") showFaults(form, answer.problem.errors ?? []);
    announce(`${answer.problem.title}. ${answer.problem.detail}`);
  }

  drawOdds();
  drawCurl();
  tray.setAttribute("aria-busy", "false");
  if (cause === "link") return;
  remember(cause);
  reveal(cause);
}

/**
 * Brings the reader to what a roll needs or has done, which on a phone is below the form.
 * @param {"roll" | "dice"} cause
 */
function reveal(cause) {
  // Focus in the text box would raise a phone's keyboard over the keypad.
  const keypad = matchMedia("(pointer: coarse)").matches ? tray.querySelector(".keypad button") : null;
  const prompt = keypad ?? tray.querySelector("#faces");
  const invalid = tray.querySelector(".problem") && form.querySelector("[aria-invalid]");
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

/** @param {string} text */
function verify(text) {
  verifyText(text);
  location.hash = "verify";
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  entries = [];
  roll(undefined, "roll");
});
byId("real", HTMLElement).addEventListener("click", () => {
  entries = [];
  roll({ dice: [] }, "dice");
});
json.addEventListener("input", () => {
  const request = parse(json.value);
  fill(jsonFault, !isObject(request) && "This is not a JSON object, so the last good request still stands.");
  if (!isObject(request)) return;
  edit(request);
  drawForm();
});
byId("reset", HTMLElement).addEventListener("click", () => {
  lastChange = "";
  edit(ruleset.resolutions[state.resolution].example);
  drawForm();
  drawJson();
});
byId("copy-link", HTMLElement).addEventListener("click", () =>
  copy(location.origin + location.pathname + toFragment(state), "Link"),
);
byId("copy-curl", HTMLElement).addEventListener("click", () => copy(curl(rollCall(state)), "Command"));
