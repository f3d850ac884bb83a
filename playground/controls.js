// The form's controls for one value, or for a list of plain values.

/** @import { Field, Model } from "./form.js" */
/** @import { Shape } from "./schema.js" */
import { button, fill, h, newId } from "./dom.js";
import { parse, pointer, same } from "./json.js";
import { shapeOf } from "./schema.js";
import { prose, valueWords, words } from "./words.js";

const DASH = /^[-–—]$/;

/**
 * Gives a control its label, its hint, and the pointer by which errors find it.
 * @param {Field} field
 * @param {string} kind
 * @param {HTMLElement} control
 * @param {HTMLElement} body What is shown, if it is more than the control.
 */
function labelled({ path, name, shape }, kind, control, body = control) {
  control.id = newId();
  control.classList.add("control");
  const unit = shape["x-unit"];
  const label = h("label", { for: control.id }, unit ? `${name} (${unit})` : name);
  const text = shape.description?.replace("`null` is", "Type `-` for");
  const hint = text && h("span", { class: "hint", id: newId() }, ...prose(text));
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
function readNumber(text) {
  if (text === "") return undefined;
  if (DASH.test(text)) return null;
  return /^[-+]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : text;
}

/** @param {unknown} value */
function written(value) {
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

/**
 * A list of names or numbers, each a chip that can be changed or removed.
 * @param {Field} field
 * @param {Model} model
 */
export function chipsField(field, model) {
  const { path, name, shape, required } = field;
  const item = shapeOf(shape.items ?? {});
  const rules = path.at(-1) === "special_rules" ? model.rules : [];
  const read = (/** @type {string} */ text) => (item.type === "string" ? text.trim() : readNumber(text.trim()));
  const values = () => /** @type {unknown[]} */ (model.get(path) ?? shape.default ?? []);
  const chips = h("ul", { "aria-label": name });

  /** @param {unknown[]} list */
  const store = (list) => model.set(path, !required && same(list, shape.default ?? []) ? undefined : list);

  /**
   * @param {unknown} value
   * @param {number} index
   */
  function chip(value, index) {
    const text = item.enum ? valueWords(value) : written(value);
    const remove = () => {
      store(values().toSpliced(index, 1));
      draw();
      adder.focus();
    };
    const title = rules.findLast((rule) => text.toLowerCase().startsWith(rule.name.toLowerCase()))?.effect;
    const input = h("input", { value: text, readonly: Boolean(item.enum), "aria-label": `${name} ${index + 1}` });
    // The hidden copy of the text gives the input its width.
    const sizer = h("span", { "data-text": text }, input);
    input.addEventListener("input", () => {
      sizer.dataset.text = input.value;
      store(values().with(index, read(input.value) ?? ""));
    });
    return h("li", { title }, sizer, button("×", remove, { "aria-label": `Remove ${text}` }));
  }

  const draw = () => fill(chips, ...values().map(chip));
  const options = (item.enum ?? []).map((choice) => h("option", { value: choice }, words(choice)));
  const suggestions = rules.map((rule) => h("option", { value: rule.takes_number ? `${rule.name} (1)` : rule.name }));
  const datalist = suggestions.length > 0 ? h("datalist", { id: newId() }, ...suggestions) : undefined;
  /** @type {HTMLElement & {value: string}} */
  const adder = item.enum
    ? h("select", {}, h("option", { value: "" }, "Add…"), ...options)
    : h("input", { placeholder: "Add…", list: datalist?.id, enterkeyhint: "done" });

  function add() {
    if (!adder.value.trim()) return;
    const value = read(adder.value);
    adder.value = "";
    store([...values(), value]);
    chips.append(chip(value, values().length - 1));
  }

  adder.addEventListener("change", add);
  adder.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !adder.value) return;
    // Enter would otherwise roll.
    event.preventDefault();
    add();
  });
  draw();
  return labelled(field, "chips", adder, h("div", { class: "chip-box" }, chips, adder, datalist));
}
