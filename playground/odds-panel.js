// Asks for the odds of what is on the table, and shows them or what stands in their way.

/** @import { Notice, Odds, Problem, State } from "./types.js" */
/** @import { Answer } from "./api.js" */
import { visit } from "./address.js";
import { Latest, oddsCall, send, unitCall } from "./api.js";
import { markUnknownRules } from "./chips.js";
import { atCulprits } from "./culprits.js";
import { current, currentResolution } from "./current.js";
import { byId, fill } from "./dom.js";
import { showFaults } from "./faults.js";
import { getAt, isObject, without } from "./json.js";
import { headline } from "./lead.js";
import { announce, problemBox } from "./messages.js";
import { oddsView } from "./odds.js";
import { comparison } from "./pin.js";
import { plain } from "./plain.js";
import { outsideMatch } from "./ticket.js";

const form = byId("form", HTMLFormElement);
const panel = byId("odds", HTMLElement);
const pinButton = byId("pin", HTMLButtonElement);
const requests = new Latest();

/** @type {import("./pin.js").Result | undefined} */
let shown;
/** @type {(import("./pin.js").Result & {game: string}) | undefined} */
let pinned;
/** Whether the odds that are shown are those of the form as it stands. */
let fresh = false;
/** @type {string | undefined} */
let suspect;
let asked = 0;

/** The state as it can be shared: a match's turn has its units as they then stood, in place of their names. */
export function standalone() {
  const { state, record } = current;
  if (!record?.match) return state;
  const request = { ...without(state.request, "match"), input: record.input, house_rules: record.house_rules };
  return { ...state, request };
}

export function clearOdds() {
  cancelOdds();
  shown = undefined;
  suspect = undefined;
  fill(panel);
  markUnknownRules(form, []);
}

/** @param {string} [edited] The pointer of the field that was changed. */
export function cancelOdds(edited) {
  requests.cancel();
  asked += 1;
  if (shown) suspect = edited;
  fresh = false;
  pinButton.disabled = true;
  panel.setAttribute("aria-busy", "true");
}

export function drawOdds() {
  const resolution = currentResolution();
  const comparable = pinned?.game === current.ruleset.game && pinned.state.resolution === current.state.resolution;
  pinButton.textContent = comparable ? "Pin this instead" : "Pin to compare";
  pinButton.disabled = !fresh;
  byId("odds-title", HTMLElement).textContent = shown?.odds.estimate ? "Estimated odds" : "Exact odds";
  if (!shown) return;
  const restore = () => pinned && visit({ ...pinned.state, thrown: undefined });
  const beside =
    pinned && comparable && comparison(pinned, shown, resolution, { unpin: () => pin(undefined), restore });
  fill(panel, ...oddsView(shown.odds, resolution, fresh ? current.record?.outcome : undefined, beside));
}

/** @param {typeof shown} result */
function pin(result) {
  pinned = result && { ...result, game: current.ruleset.game };
  drawOdds();
  pinButton.focus();
}

/**
 * Marks the fields that a problem is about, and gives it in the words to show.
 * @param {Problem} problem
 */
export function markProblem(problem) {
  const placed = atCulprits(problem, current.state.request, currentResolution(), suspect);
  if (placed.pool || placed.code === "invalid_input") showFaults(form, placed.errors ?? []);
  return placed;
}

/**
 * A refusal has no notices, so each unit is then read by itself for its unknown rules.
 * @param {State} state
 * @returns {Promise<Notice[] | undefined>} Undefined if none was found.
 */
async function noticesOnUnits({ ruleset, request }) {
  if (current.ruleset.special_rules.length === 0) return undefined;
  const units = currentResolution().sides.flatMap(({ unit }) => (unit ? getAt(request, ["input", unit]) : []));
  /** @type {Answer<{notices: Notice[]}>[]} */
  const answers = await Promise.all(
    units.filter(isObject).map((unit) => send(unitCall(ruleset, unit, request.house_rules))),
  );
  const notices = answers.flatMap((answer) => (answer.ok ? answer.body.notices : []));
  return notices.length > 0 ? notices : undefined;
}

export async function loadOdds() {
  cancelOdds(suspect);
  const [mine, { state }, resolution] = [asked, current, currentResolution()];
  const alone = await outsideMatch(standalone());
  if (mine !== asked) return;
  /** @type {Answer<Odds> | undefined} */
  const answer = alone.ok ? await requests.send(oddsCall(alone.body)) : alone;
  if (!answer) return;
  const isMistake = !answer.ok && (answer.problem.pool || answer.problem.code === "invalid_input");
  const notices = answer.ok ? answer.body.notices : isMistake ? await noticesOnUnits(state) : undefined;
  if (mine !== asked) return;
  shown = answer.ok ? { state, odds: answer.body } : undefined;
  fresh = answer.ok;
  showFaults(form, []);
  markUnknownRules(form, notices);
  const problem = answer.ok ? undefined : markProblem(answer.problem);
  if (problem) fill(panel, problemBox(problem, loadOdds));
  drawOdds();
  const brief = problem?.title ?? (shown ? headline(shown.odds, resolution) : "");
  fill(byId("headline", HTMLElement), brief);
  if (!current.state.thrown)
    announce(problem ? `${brief}. ${plain(problem.errors?.[0]?.detail ?? problem.detail)}` : brief);
  panel.setAttribute("aria-busy", "false");
}

pinButton.addEventListener("click", () => pin(shown));
