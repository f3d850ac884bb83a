// Fills a unit's fields from one pasted line. The service reads the line, so the page needs no grammar.

/** @import { JsonObject, Problem, Ruleset } from "./types.js" */
/** @import { Answer } from "./api.js" */
/** @import { Field, Model } from "./form.js" */
import { send, unitCall } from "./api.js";
import { button, fill, h, newId } from "./dom.js";
import { getAt, isObject, same } from "./json.js";
import { plain } from "./plain.js";
import { allSlots } from "./slots.js";

/** @typedef {{value?: unknown, problem?: Problem}} Reading */

/** What says which unit this is, and stays unless the line gives another. */
const IDENTITY = ["name", "meta"];

/**
 * Reads a line by itself, whatever the rest of the form holds. A part of a unit is read inside an empty one.
 * @param {Ruleset} ruleset
 * @param {unknown} house_rules
 * @param {Field} field
 * @param {string} line
 * @returns {Promise<Reading>}
 */
export async function readLine(ruleset, house_rules, { path, shape }, line) {
  const isUnit = allSlots(ruleset).some((slot) => slot.shape.title === shape.title);
  const [parent, key] = path.slice(-2);
  const [unit, within] = isUnit
    ? [line, []]
    : /^\d+$/.test(key)
      ? [{ [parent]: [line] }, [parent, "0"]]
      : [{ [key]: line }, [key]];
  /** @type {Answer<{unit: JsonObject}>} */
  const answer = await send(unitCall(ruleset.id, unit, house_rules));
  if (answer.ok) return { value: getAt(answer.body.unit, within) };
  const inHouseRules = answer.problem.errors?.some(({ pointer }) => pointer.startsWith("/house_rules"));
  return inHouseRules ? readLine(ruleset, undefined, { path, shape, name: "", required: true }, line) : answer;
}

/**
 * The unit that a line gives, without the defaults that would only crowd the form.
 * @param {JsonObject} read
 * @param {Field} field
 * @param {Model} model
 */
function filled(read, { path, shape }, model) {
  const kept = IDENTITY.map((key) => [key, model.get([...path, key])]).filter(([, value]) => value !== undefined);
  const given = Object.entries(read).filter(([key, value]) => !same(value, shape.properties?.[key]?.default ?? []));
  return Object.fromEntries([...kept, ...given]);
}

/**
 * @param {Field} field
 * @param {Model} model
 * @param {(unit: JsonObject) => void} use
 */
export function lineBox(field, model, use) {
  const fault = h("p", { class: "line-fault", id: newId(), role: "alert" });
  const input = h("input", { id: newId(), "aria-describedby": fault.id, spellcheck: "false" });
  const panel = h(
    "div",
    { class: "line", hidden: true },
    h("label", { for: input.id }, `${field.name} in one line, such as `, h("code", {}, field.shape["x-line"])),
    input,
    button("Fill in", read),
    fault,
  );
  const toggle = button("Paste a line", show, { class: "quiet", "aria-expanded": "false" });

  function show() {
    panel.hidden = !panel.hidden;
    toggle.setAttribute("aria-expanded", String(!panel.hidden));
    input.focus();
  }

  async function read() {
    const line = input.value;
    const { value, problem } = line.trim() ? await model.read(field, line) : {};
    if (!panel.isConnected || input.value !== line) return;
    if (isObject(value)) return use(filled(value, field, model));
    const details = problem?.errors?.map((error) => error.detail).join(" ") || problem?.detail;
    fill(fault, plain(details ?? "Type or paste a line first."));
  }

  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    read();
  });
  return { toggle, panel };
}
