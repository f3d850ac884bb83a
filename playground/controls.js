// The form's controls for one value.

/** @import { Field, Model } from "./form.js" */
/** @import { Shape } from "./schema.js" */
import { h, newId } from "./dom.js";
import { parse, pointer, same } from "./json.js";
import { plain } from "./plain.js";
import { valueWords } from "./words.js";

const DASH = /^[-–—]$/;

/**
 * Gives a control its label, its hint, and the pointer by which errors find it.
 * @param {Field} field
 * @param {string} kind
 * @param {HTMLElement} control
 * @param {HTMLElement} body What is shown, if it is more than the control.
 */
export function labelled({ path, name, shape }, kind, control, body = control) {
  control.id = newId();
  control.classList.add("control");
  const unit = shape["x-unit"];
  const label = h("label", { for: control.id }, unit ? `${name} (${unit})` : name);
  const text = shape.description?.replace("`null` is", "Type a dash for");
  const hint = text && h("span", { class: "hint", id: newId() }, plain(text));
  if (hint) {
    control.setAttribute("aria-describedby", hint.id);
    label.title = hint.textContent;
  }
  return h("div", { class: `field ${kind}`, "data-pointer": pointer(path), "data-name": name }, label, body, hint);
}

/**
 * Text that is no number goes to the service as it is, which reads it or says what is wrong.
 * @param {string} text
 */
export function readNumber(text) {
  if (text === "") return undefined;
  if (DASH.test(text)) return null;
  return /^[-+]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : text;
}

/** @param {unknown} value */
export function written(value) {
  return value === null ? "–" : String(value ?? "");
}

/**
 * A phone's number pad has no dash.
 * @param {Shape} shape
 */
function keyboardFor({ type, minimum = -1, description }) {
  if (minimum < 0 || description?.includes("`null`")) return "text";
  return type === "integer" ? "numeric" : "decimal";
}

/**
 * @param {Field} field
 * @param {Model} model
 */
export function numberField(field, model) {
  const { path, shape } = field;
  const placeholder = written(shape.default);
  const input = h("input", { inputmode: keyboardFor(shape), placeholder, value: written(model.get(path)) });
  const store = () => model.set(path, readNumber(input.value.trim()));
  input.addEventListener("input", store);
  input.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    const stepped = (Number(input.value || placeholder) || 0) + (event.key === "ArrowUp" ? 1 : -1);
    const bounded = Math.min(Math.max(stepped, shape.minimum ?? -Infinity), shape.maximum ?? Infinity);
    input.value = String(Number(bounded.toFixed(6)));
    store();
  });
  return labelled(field, "number", input);
}

/**
 * @param {Field} field
 * @param {Model} model
 */
export function textField(field, model) {
  const placeholder = written(field.shape.default);
  const input = h("input", { placeholder, value: written(model.get(field.path) ?? undefined) });
  input.addEventListener("input", () => model.set(field.path, input.value || undefined));
  return labelled(field, "text", input);
}

/**
 * @param {Field} field
 * @param {Model} model
 * @param {unknown[]} choices
 */
export function choiceField(field, model, choices) {
  const { path, shape, required } = field;
  const value = model.get(path) ?? shape.default ?? undefined;
  const mayBeEmpty = value === undefined || (!required && (shape.default ?? undefined) === undefined);
  // A link may spell a choice in another way, which the service still reads.
  const values = [...new Set([...(mayBeEmpty ? [undefined] : []), ...choices, value])];
  const option = (/** @type {unknown} */ choice) =>
    h(
      "option",
      { value: written(choice), selected: choice === value },
      choice === undefined ? "–" : valueWords(choice),
    );
  const select = h("select", {}, ...values.map(option));
  select.addEventListener("change", () => model.set(path, values[select.selectedIndex]));
  return labelled(field, "choice", select);
}

/**
 * @param {Field} field
 * @param {Model} model
 */
export function flagField(field, model) {
  const { path, shape } = field;
  const box = h("input", { type: "checkbox", checked: (model.get(path) ?? shape.default) === true });
  box.addEventListener("change", () => model.set(path, box.checked === shape.default ? undefined : box.checked));
  return labelled(field, "flag", box);
}

/**
 * For a free object, and for any value that does not fit its schema.
 * @param {Field} field
 * @param {Model} model
 */
export function jsonField(field, model) {
  const { path, shape } = field;
  const text = JSON.stringify(model.get(path) ?? shape.default) ?? "";
  const rows = Math.min(Math.ceil(text.length / 30) || 1, 6);
  const area = h("textarea", { rows, spellcheck: "false", placeholder: "JSON" }, text);
  area.addEventListener("input", () => {
    const parsed = parse(area.value);
    const value = parsed === undefined ? area.value.trim() || undefined : parsed;
    model.set(path, same(value, shape.default) ? undefined : value);
  });
  return labelled(field, "json", area);
}
