// Keeps the state in the address and the history, so that Back undoes one change at a time.

/** @import { State } from "./types.js" */
import { current } from "./current.js";
import { byId } from "./dom.js";
import { toFragment } from "./link.js";
import { ticketOf } from "./ticket.js";

/**
 * What an entry of the history has beside its address. A record is kept whole, since its seed alone would give a roll
 * that is no longer random, signed or in a match's log.
 * @typedef {{record?: string, match?: unknown}} Beside
 */

/** What made the newest entry. A run of the same change, such as typing in one field, makes only one. */
let lastChange = "";
/** @type {string | undefined} */
let waiting;

/** @returns {Beside} */
export function beside() {
  return history.state ?? {};
}

/** @param {string} [change] Without it, the change is of a kind with no other. */
export function remember(change = "") {
  waiting = undefined;
  const fragment = toFragment(current.state);
  const kept = { record: current.text, match: ticketOf(current.state.request)?.id };
  const inPlace = fragment === location.hash || (change !== "" && change === lastChange);
  if (inPlace) history.replaceState(kept, "", fragment);
  else history.pushState(kept, "", fragment);
  // An entry that this change did not make is not its to write over.
  if (!inPlace) lastChange = change;
  byId("to-play", HTMLAnchorElement).href = fragment;
}

/**
 * Browsers limit how often the history may change, so typing waits for `settle`.
 * @param {string} change
 */
export function rememberSoon(change) {
  waiting = change;
}

/** @param {string} [unless] A change that may go on. */
export function settle(unless) {
  // The address is Verify's while that is shown.
  if (byId("play", HTMLElement).hidden) return;
  if (waiting !== undefined && (!unless || waiting !== unless)) remember(waiting);
}

export function startAfresh() {
  waiting = undefined;
  lastChange = "";
}

/** @param {Partial<State>} state */
export function visit(state) {
  settle();
  history.pushState({ match: ticketOf(state.request ?? {})?.id }, "", toFragment(state));
  dispatchEvent(new PopStateEvent("popstate"));
}

// A link must not leave an edit behind.
byId("to-verify", HTMLElement).addEventListener("click", () => settle());
