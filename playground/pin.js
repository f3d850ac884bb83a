// A pinned result beside the present one, with their difference and what was changed between them.

/** @import { Figure, Odds, Path, Resolution, State } from "./types.js" */
import { OFF } from "./api.js";
import { button, h } from "./dom.js";
import { getAt, isObject, pointer, same, without } from "./json.js";
import { chanceBy, chanceThat, figureWords, kindOf, times } from "./lead.js";
import { placeWords } from "./plain.js";
import { decimal, percent, valueWords } from "./words.js";

/** @typedef {{state: State, odds: Odds}} Result */
/** @typedef {{label: string, isChance: boolean, of: (answer: Odds) => number | undefined}} Row */

const MOST_CHANGES = 8;

/**
 * @param {Figure} figure
 * @param {Odds[]} both
 * @param {Resolution} resolution
 * @returns {Row[]}
 */
function rowsOf(figure, both, resolution) {
  const label = figureWords(figure);
  const fields = both.flatMap(({ odds }) => odds[figure.field] ?? []);
  /** @type {(label: string, chance: (field: Odds["odds"][string]) => number) => Row} */
  const row = (label, chance) => ({
    label,
    isChance: true,
    of: ({ odds }) => odds[figure.field] && chance(odds[figure.field]),
  });
  const kind = fields.map(kindOf).find(Boolean);
  if (!kind) return [];
  if (figure.by)
    return times(both, resolution).map((time) => row(`${label} ${time}`, (field) => chanceBy(field, time)));
  if (kind === "number") return [{ label, isChance: false, of: ({ odds }) => odds[figure.field]?.mean ?? undefined }];
  const names = new Set(fields.flatMap(({ distribution }) => distribution.flatMap(({ value }) => value ?? [])));
  const is = (/** @type {string} */ label, /** @type {unknown} */ wanted) =>
    row(label, (field) => chanceThat(field, (value) => value === wanted));
  return kind === "boolean"
    ? [is(label, true)]
    : [...names].map((name) => is(`${label}: ${valueWords(name).toLowerCase()}`, name));
}

/**
 * @param {Row} row
 * @param {Odds[]} both
 */
function rowView({ label, isChance, of }, both) {
  const [before, now] = both.map(of);
  const shown = (/** @type {number | undefined} */ value) =>
    value === undefined ? "–" : isChance ? percent(value) : decimal(value);
  let difference = "–";
  if (before !== undefined && now !== undefined) {
    const size = Number(isChance ? (Math.abs(now - before) * 100).toFixed(1) : decimal(Math.abs(now - before)));
    difference = size ? `${now > before ? "+" : "−"}${size}${isChance ? "%" : ""}` : "0";
  }
  const cells = [shown(before), shown(now), h("b", {}, difference)].map((cell) => h("td", {}, cell));
  return h("tr", {}, h("th", { scope: "row" }, label), ...cells);
}

/**
 * @param {unknown} before
 * @param {unknown} now
 * @param {Path} path
 * @returns {string[]}
 */
function changes(before, now, path) {
  if (same(before, now)) return [];
  const place = placeWords(pointer(path)) || "Situation";
  const items = [before ?? [], now ?? []];
  if (items.every((list) => Array.isArray(list) && list.every((item) => typeof item === "string"))) {
    const [old, fresh] = /** @type {string[][]} */ (items).map((list) => list.filter((item) => !item.startsWith(OFF)));
    const lost = old.filter((item) => !fresh.includes(item)).map((item) => `${place}: without ${item}`);
    return [...lost, ...fresh.filter((item) => !old.includes(item)).map((item) => `${place}: with ${item}`)];
  }
  const wholes = [before, now].filter((value) => isObject(value) || Array.isArray(value));
  if (wholes.length === 2 || (wholes.length === 1 && path[0] !== "input")) {
    const keys = new Set(wholes.flatMap((whole) => Object.keys(whole)));
    return [...keys].flatMap((key) => changes(getAt(before, [key]), getAt(now, [key]), [...path, key]));
  }
  if (wholes.length === 1) return [`${place}: ${wholes[0] === now ? "added" : "removed"}`];
  const shown = (/** @type {unknown} */ value) => (value === undefined ? "not set" : valueWords(value));
  return [`${place}: ${shown(before)} → ${shown(now)}`];
}

/**
 * @param {Result} pinned
 * @param {Result} now
 * @param {Resolution} resolution
 * @param {{unpin: () => void, restore: () => void}} actions
 */
export function comparison(pinned, now, resolution, { unpin, restore }) {
  const [before, after] = [pinned, now].map(({ state }) => without(state.request, "label", "seed", "include", "match"));
  const [from, to] = [pinned.state.ruleset, now.state.ruleset];
  const changed = [...(from === to ? [] : [`Ruleset: ${from} → ${to}`]), ...changes(before, after, [])];
  const both = [pinned.odds, now.odds];
  // Each running total takes many rows, so only the first is compared.
  const timed = resolution.lead.find(({ by }) => by);
  const rows = resolution.lead
    .filter((figure) => !figure.by || figure === timed)
    .flatMap((figure) => rowsOf(figure, both, resolution));
  const about = (/** @type {Result} */ { odds }) => (odds.estimate ? " (estimated)" : "");
  const heads = ["Figure", `Pinned${about(pinned)}`, `Now${about(now)}`, "Difference"];
  const more = changed.length - MOST_CHANGES;
  const listed = [...changed.slice(0, MOST_CHANGES), ...(more > 0 ? [`and ${more} more`] : [])];
  return h(
    "div",
    { class: "comparison card stack" },
    h(
      "div",
      { class: "heading" },
      h("h3", {}, "Pinned"),
      changed.length > 0 && button("Go back to it", restore, { class: "quiet" }),
      button("Unpin", unpin, { class: "quiet" }),
    ),
    changed.length === 0
      ? h("p", { class: "note" }, "Change something, or switch a rule off, to see the difference.")
      : h("ul", { class: "note" }, ...listed.map((change) => h("li", {}, change))),
    changed.length > 0 &&
      h(
        "table",
        { "aria-label": "The pinned result and the present one" },
        h("thead", {}, h("tr", {}, ...heads.map((text) => h("th", { scope: "col" }, text)))),
        h("tbody", {}, ...rows.map((row) => rowView(row, both))),
      ),
  );
}
