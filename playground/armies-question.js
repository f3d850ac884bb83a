// The controls that say what the table is of: the fight, who attacks, the measure and the circumstances.

/** @import { Army, Resolution, Ruleset } from "./armies-types.js" */
/** @import { Child } from "./dom.js" */
/** @import { JsonObject, Schema } from "./types.js" */
import { fightsOf, measureFor, measuresOf, sidesOf } from "./armies-measures.js";
import { session } from "./armies-session.js";
import { fill, h } from "./dom.js";
import { without } from "./json.js";
import { shapeOf } from "./schema.js";
import { valueWords, words } from "./words.js";

/** Every army's ruleset has this resolution. */
const FIRST_FIGHT = "clash";
let circumstancesOpen = false;

/**
 * What the session asks of this ruleset. The circumstances start as those of the resolution's example.
 * @param {Ruleset} ruleset
 */
export function questionFor(ruleset) {
  const name = fightsOf(ruleset).find((fight) => fight === session.resolution) ?? FIRST_FIGHT;
  const resolution = ruleset.resolutions[name];
  const key = `${ruleset.id}/${name}`;
  session.inputs[key] ??= without(resolution.example.input, ...sidesOf(resolution).map(({ unit }) => unit));
  return { name, resolution, input: session.inputs[key], measure: measureFor(resolution, session.measure) };
}

/**
 * @param {string} id
 * @param {Child} label
 * @param {Child[]} options
 * @param {string} value
 * @param {(value: string) => void} pick
 */
export function picker(id, label, options, value, pick) {
  const select = h("select", { id }, ...options);
  select.value = value;
  select.addEventListener("change", () => pick(select.value));
  return h("div", {}, h("label", { for: id }, label), select);
}

/**
 * @param {string} value
 * @param {string} text
 */
export function option(value, text) {
  return h("option", { value }, text);
}

/**
 * A control for a flag, a name or a number. Anything larger is for Play.
 * @param {string} key
 * @param {Schema} schema
 * @param {unknown} value
 * @param {(value: unknown) => void} set
 */
function control(key, schema, value, set) {
  const { type, enum: names, default: usual } = shapeOf(schema);
  const id = `input-${key}`;
  const unset = usual === undefined || usual === null;
  const values = type === "boolean" ? [false, true] : names;
  if (values) {
    const options = [unset && option("", "Not set"), ...values.map((one) => option(String(one), valueWords(one)))];
    return picker(id, words(key), options, String(value ?? usual ?? ""), (picked) =>
      set([...values].find((one) => String(one) === picked)),
    );
  }
  if (type !== "number" && type !== "integer") return undefined;
  const box = h("input", {
    id,
    inputmode: "decimal",
    value: String(value ?? ""),
    placeholder: String(usual ?? "Not set"),
  });
  // The service reads numbers as people type them, and says what is wrong with one.
  box.addEventListener("change", () => {
    const text = box.value.trim();
    set(/^\d+(\.\d+)?$/.test(text) ? Number(text) : text || undefined);
  });
  return h("div", {}, h("label", { for: id }, words(key)), box);
}

/**
 * @param {Resolution} resolution
 * @param {JsonObject} input
 * @param {() => void} changed
 */
function circumstances({ input_schema }, input, changed) {
  const summary = h("summary");
  const summarise = () => {
    const set = Object.entries(input).filter(([, value]) => value !== undefined);
    const said = set.map(([key, value]) => `${words(key)}: ${valueWords(value)}`.toLowerCase());
    fill(summary, `Circumstances${said.length > 0 ? ` (${said.join(", ")})` : ""}`);
  };
  const controls = Object.entries(input_schema.properties ?? {}).map(([key, schema]) =>
    control(key, schema, input[key], (value) => {
      input[key] = value;
      summarise();
      changed();
    }),
  );
  summarise();
  const fold = h("details", { open: circumstancesOpen }, summary, h("div", { class: "circumstances" }, ...controls));
  fold.addEventListener("toggle", () => {
    circumstancesOpen = fold.open;
  });
  return fold;
}

/**
 * @param {Ruleset} ruleset
 * @param {Army[]} armies
 * @param {{redraw: () => void, changed: () => void}} on `redraw` is for a change that alters these controls.
 */
export function questionView(ruleset, armies, { redraw, changed }) {
  const { name, resolution, input, measure } = questionFor(ruleset);
  const { main, more } = measuresOf(resolution);
  const group = (/** @type {string} */ label, /** @type {typeof main} */ measures) =>
    h("optgroup", { label }, ...measures.map(({ id, title }) => option(id, title)));
  const fights = fightsOf(ruleset).map((fight) => option(fight, words(fight)));
  const attackers = armies.map(({ name }, side) => option(String(side), `${side ? "Theirs" : "Yours"}: ${name}`));
  return [
    picker("fight", "Fight", fights, name, (picked) => {
      session.resolution = picked;
      redraw();
    }),
    picker("acting", "Who attacks", attackers, String(session.acting), (picked) => {
      session.acting = Number(picked);
      changed();
    }),
    picker("measure", "Measure", [group("Main", main), group("More", more)], measure.id, (picked) => {
      session.measure = picked;
      changed();
    }),
    circumstances(resolution, input, changed),
  ];
}
