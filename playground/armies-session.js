// What the Armies page keeps for the life of the tab, so that coming back from a fight loses nothing.

/** @import { Session } from "./armies-types.js" */

const ITEM = "umpire-armies";

/** @returns {Partial<Session>} */
function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(ITEM) ?? "{}");
  } catch {
    return {};
  }
}

/** @type {Session} */
export const session = { armies: [null, null], acting: 0, inputs: {}, ...stored() };

/** @returns {boolean} False where storage is forbidden or full. */
export function save() {
  try {
    sessionStorage.setItem(ITEM, JSON.stringify(session));
    return true;
  } catch {
    return false;
  }
}
