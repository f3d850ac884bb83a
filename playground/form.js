// Lays a schema out as a form. Fields that are set or usual are shown, and the rest are folded away.

/** @import { Path, Schema, SpecialRule } from "./types.js" */
/** @import { Shape } from "./schema.js" */
import { chipsField } from "./chips.js";
import { choiceField, flagField, jsonField, numberField, textField } from "./controls.js";
import { button, fill, h } from "./dom.js";
import { isObject, pointer } from "./json.js";
import { lineBox } from "./line.js";
import { plain } from "./plain.js";
import { blank, shapeOf } from "./schema.js";
import { count, words } from "./words.js";

/** @typedef {{path: Path, name: string, shape: Shape, required: boolean}} Field */
/**
 * @typedef {object} Model The request that the form edits.
 * @property {(path: Path) => unknown} get
 * @property {(path: Path, value: unknown) => void} set Undefined removes the value.
 * @property {(field: Field, line: string) => Promise<import("./line.js").Reading>} read
 * @property {SpecialRule[]} rules
 * @property {string[]} usual The fields of a unit that are shown even when they are not set.
 */

/** A fold for so few fields would hide more than it saves. */
const TOO_FEW_TO_FOLD = 2;

/**
 * @param {Schema} inputSchema
 * @param {Record<string, Schema>} options
 * @param {Model} model
 */
export function buildForm(inputSchema, options, model) {
  const input = { path: ["input"], name: "Input", shape: shapeOf(inputSchema), required: true };
  const [label, seed, strict, include, houseRules] = ["label", "seed", "strict", "include", "house_rules"].map((key) =>
    childField([], key, options[key], false),
  );
  const rare = [strict, include];
  const isSet = (/** @type {Field} */ field) => model.get(field.path) !== undefined;
  const roll = [
    ...layout([label, seed, ...rare.filter(isSet)], model),
    fold(
      rare.filter((field) => !isSet(field)),
      model,
    ),
  ];
  return [
    fits(input.shape, model.get(input.path)) ? topLevel(input, model) : jsonField(input, model),
    h("div", { class: "card" }, h("h3", {}, "This roll"), ...roll),
    h("div", { class: "card" }, node(houseRules, model)),
  ];
}

/**
 * Units get a card each, and the input's other fields share one.
 * @param {Field} input
 * @param {Model} model
 */
function topLevel(input, model) {
  const { shown, folded } = split(input, model);
  const units = shown.filter((field) => isGroup(field.shape) && (field.required || model.get(field.path)));
  const rest = shown.filter((field) => !units.includes(field));
  const title = units.length > 0 && h("h3", {}, "Circumstances");
  return h(
    "div",
    { class: "cards", "data-pointer": pointer(input.path) },
    ...units.map((field) => h("div", { class: "card" }, node(field, model))),
    rest.length + folded.length > 0 && h("div", { class: "card" }, title, ...layout(rest, model), fold(folded, model)),
  );
}

/**
 * @param {Path} parent
 * @param {string} key
 * @param {Schema} schema
 * @param {boolean} required
 * @returns {Field}
 */
function childField(parent, key, schema, required) {
  return { path: [...parent, key], name: words(key), shape: shapeOf(schema), required };
}

/**
 * An object's fields, with any key that its schema lacks, so that it can be seen and cleared.
 * @param {Field} field
 * @param {Model} model
 */
function children({ path, shape }, model) {
  const value = model.get(path);
  const schemas = new Map(Object.entries(shape.properties ?? {}));
  const keys = new Set([...schemas.keys(), ...Object.keys(isObject(value) ? value : {})]);
  // A match's unit is named by text, under a key that no schema has.
  const schemaOf = (/** @type {string} */ key) =>
    schemas.get(key) ?? (typeof model.get([...path, key]) === "string" ? { type: "string" } : {});
  return [...keys].map((key) => childField(path, key, schemaOf(key), shape.required?.includes(key) ?? false));
}

/**
 * @param {Field} field
 * @param {Model} model
 * @param {string[]} alsoShown
 */
function split(field, model, alsoShown = []) {
  const all = children(field, model);
  const isNamed = typeof model.get([...field.path, "unit"]) === "string";
  // The usual fields are a unit's own: a character or a weapon inside it would be crowded by them.
  const isInner = field.path.filter((key) => !/^\d+$/.test(key)).length > 2;
  const wanted = isNamed ? [] : ["special_rules", ...(isInner ? [] : model.usual), ...alsoShown];
  const folded = all.filter(
    ({ path, required }) => !required && model.get(path) === undefined && !wanted.includes(path[path.length - 1]),
  );
  if (folded.length <= TOO_FEW_TO_FOLD) return { shown: all, folded: [] };
  return { shown: all.filter((child) => !folded.includes(child)), folded };
}

/**
 * @param {Shape} shape
 * @returns {boolean}
 */
function isGroup(shape) {
  return shape.type === "array" ? isGroup(shapeOf(shape.items ?? {})) : shape.properties !== undefined;
}

/**
 * Whether a shape's own control can show a value.
 * @param {Shape} shape
 * @param {unknown} value
 * @returns {boolean}
 */
function fits(shape, value) {
  if (value === undefined || value === null) return true;
  if (shape.type === "object") return isObject(value);
  if (shape.type === "boolean") return typeof value === "boolean";
  if (shape.type !== "array") return typeof value !== "object";
  return Array.isArray(value) && value.every((item) => fits(shapeOf(shape.items ?? {}), item));
}

/**
 * @param {Field} field
 * @param {Model} model
 * @returns {HTMLElement}
 */
function node(field, model) {
  const { shape } = field;
  // A unit may be one line, or the name of one in a match.
  if (shape.properties && typeof model.get(field.path) === "string") return textField(field, model);
  if (!fits(shape, model.get(field.path))) return jsonField(field, model);
  if (shape["x-patch"]) return patchGroup(field, model);
  if (shape.enum) return choiceField(field, model, shape.enum);
  switch (shape.type) {
    case "object":
      return shape.properties ? objectGroup(field, model) : jsonField(field, model);
    case "array":
      if (isGroup(shape)) return listGroup(field, model);
      return /string|integer|number/.test(shapeOf(shape.items ?? {}).type)
        ? chipsField(field, model)
        : jsonField(field, model);
    case "boolean":
      return shape.nullable ? choiceField(field, model, [true, false]) : flagField(field, model);
    case "integer":
    case "number":
      return numberField(field, model);
    case "string":
      return textField(field, model);
    default:
      return jsonField(field, model);
  }
}

/**
 * Boxes come first, like a unit's printed profile, then flags, then all that needs the full width.
 * @param {Field[]} fields
 * @param {Model} model
 */
function layout(fields, model) {
  const nodes = fields.map((field) => node(field, model));
  const boxes = nodes.filter((element) => element.matches(".number, .text, .choice"));
  const flags = nodes.filter((element) => element.matches(".flag"));
  return [
    boxes.length > 0 && h("div", { class: "boxes" }, ...boxes),
    flags.length > 0 && h("div", { class: "flags" }, ...flags),
    ...nodes.filter((element) => !boxes.includes(element) && !flags.includes(element)),
  ];
}

/**
 * @param {Field[]} fields
 * @param {Model} model
 */
function fold(fields, model) {
  if (fields.length === 0) return null;
  const summary = h("summary", {}, count(fields.length, "more field"));
  return h("details", { class: "more" }, summary, h("div", { class: "stack" }, ...layout(fields, model)));
}

/** @param {Element} element */
function focusFirst(element) {
  const first = element.querySelector(".control") ?? element.querySelector("button");
  if (first instanceof HTMLElement) first.focus();
}

/**
 * @param {Field} field
 * @param {string} kind
 */
function groupBox({ path, name }, kind) {
  return h("div", { class: kind, role: "group", "aria-label": name, "data-pointer": pointer(path), "data-name": name });
}

/**
 * @param {Field} field
 * @param {Model} model
 * @param {{remove: () => void, alsoShown: string[]}} [item] Given for an item of a list.
 */
function objectGroup(field, model, item) {
  const { path, name, shape, required } = field;
  const box = groupBox(field, "group");

  /** @param {unknown} value */
  function replace(value) {
    model.set(path, value);
    draw();
    focusFirst(box);
  }

  function draw() {
    const absent = !required && !model.get(path);
    box.classList.toggle("absent", absent);
    if (absent) {
      const add = button(`Add ${name.toLowerCase()}`, () => replace(blank(shape)), { class: "add" });
      add.title = plain(shape.description ?? "");
      fill(box, add);
      return;
    }
    const { shown, folded } = split(field, model, item?.alsoShown);
    const remove = item?.remove ?? (required ? undefined : () => replace(undefined));
    const line = shape["x-line"] ? lineBox(field, model, replace) : undefined;
    const removal = remove && button("Remove", remove, { class: "quiet", "aria-label": `Remove ${name}` });
    fill(
      box,
      h("div", { class: "heading" }, h("h3", {}, name), line?.toggle, removal),
      line?.panel,
      shown.length === 0 && shape.description && h("p", { class: "note" }, plain(shape.description)),
      ...layout(shown, model),
      fold(folded, model),
    );
  }

  draw();
  return box;
}

/**
 * @param {Field} field
 * @param {Model} model
 */
function listGroup(field, model) {
  const { path, name, shape, required } = field;
  const itemShape = shapeOf(shape.items ?? {});
  // Items count from 0, as the trail and the fields that refer to them do.
  const itemName = name.replace(/ies$/, "y").replace(/s$/, "");
  const box = groupBox(field, "group list");
  const items = () => /** @type {unknown[]} */ (model.get(path) ?? []);

  /** @param {unknown[]} list */
  function replace(list) {
    model.set(path, list.length > 0 || required ? list : undefined);
    draw();
    focusFirst([...box.querySelectorAll(":scope > .group")].at(-1) ?? box);
  }

  function draw() {
    const list = items();
    // Items show the same fields, so that they can be compared.
    const alsoShown = list.flatMap((item) => Object.keys(isObject(item) ? item : {}));
    const groups = list.map((_, index) => {
      const item = {
        path: [...path, String(index)],
        name: `${itemName} ${index + 1}`,
        shape: itemShape,
        required: true,
      };
      return objectGroup(item, model, { remove: () => replace(items().toSpliced(index, 1)), alsoShown });
    });
    // A copy of the last item is valid at once, and is often what is wanted.
    const add = () => replace([...items(), items().at(-1) ?? blank(itemShape)]);
    const full = list.length >= (shape.maxItems ?? Infinity);
    box.classList.toggle("absent", list.length === 0);
    fill(
      box,
      ...groups,
      !full && button(`Add ${itemName.toLowerCase()}`, add, { class: "add", title: plain(shape.description ?? "") }),
    );
  }

  draw();
  return box;
}

/**
 * House rules are a patch, so each shows the ruleset's value until it is changed.
 * @param {Field} field
 * @param {Model} model
 */
function patchGroup(field, model) {
  const { path, name } = field;
  /** @type {Model} */
  const pruning = {
    ...model,
    set(place, value) {
      model.set(place, value);
      const patch = model.get(path);
      if (isObject(patch) && Object.keys(patch).length === 0) model.set(path, undefined);
    },
  };
  return h(
    "details",
    { class: "patch", open: model.get(path) !== undefined, "data-pointer": pointer(path), "data-name": name },
    h("summary", {}, name),
    h("div", { class: "stack" }, ...layout(children(field, model), pruning)),
  );
}
