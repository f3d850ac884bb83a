// Fills a unit's fields from one pasted line. The service reads the line, so the page needs no grammar.

/** @import { JsonObject, Problem } from "./types.js" */
/** @import { Field, Model } from "./form.js" */
import { button, fill, h, newId } from "./dom.js";
import { isObject, pointer, same, without } from "./json.js";
import { prose } from "./words.js";

/** @typedef {{value?: unknown, problem?: Problem}} Reading */

/**
 * Drops the defaults that the service filled in. One that follows from another field, as the engaged stands do from the
 * stands, would be wrong once that field is changed. A field is such a default if the service gives the same unit
 * without it.
 * @param {JsonObject} unit
 * @param {Field} field
 * @param {Model} model
 */
async function withoutDefaults(unit, { path, shape }, model) {
  let kept = unit;
  for (const [key, value] of Object.entries(unit)) {
    const shorter = without(kept, key);
    const plain = same(value, shape.properties?.[key]?.default ?? []);
    if (plain || same((await model.understand(path, shorter)).value, unit)) kept = shorter;
  }
  return kept;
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
    const { value, problem } = await model.understand(field.path, line);
    const unit = isObject(value) && (await withoutDefaults(value, field, model));
    if (!panel.isConnected || input.value !== line) return;
    if (unit) return use(unit);
    const own = problem?.errors?.filter((error) => error.pointer.startsWith(pointer(field.path))) ?? [];
    fill(fault, ...prose(own.map((error) => error.detail).join(" ") || (problem?.detail ?? "")));
  }

  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    read();
  });
  return { toggle, panel };
}
