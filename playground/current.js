// What is on the table, which the form, the odds and the dice all read.

/** @import { JsonObject, RollRecord, Ruleset, State } from "./types.js" */

/**
 * `record` is the roll that is shown, and `text` the same as the service wrote it.
 * @type {{ruleset: Ruleset, state: State, record?: RollRecord, text?: string}}
 */
export const current = {
  ruleset: { id: "", title: "", game: "", parameters: {}, special_rules: [], usual_fields: [], resolutions: {} },
  state: { ruleset: "", resolution: "", request: {} },
};

export function currentResolution() {
  return current.ruleset.resolutions[current.state.resolution];
}

/** @param {JsonObject} request */
export function setRequest(request) {
  current.state = { ...current.state, request };
}
