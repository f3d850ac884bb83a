// The figures that a resolution leads with, each saying whose it is.

/** @import { Distribution, Figure, Odds, Resolution } from "./types.js" */
import { h } from "./dom.js";
import { getAt } from "./json.js";
import { plain } from "./plain.js";
import { decimal, oneOfSeveral, percent, valueWords, words } from "./words.js";

/** @param {Figure} figure */
function what({ field, side, by }) {
  return by ?? (side ? field.replace(new RegExp(`^${side.replace(/\W/g, ".")}s?_`), "") : field);
}

/**
 * "Defender broken".
 * @param {Figure} figure
 */
export function figureWords(figure) {
  return words(figure.side ? `${figure.side} ${what(figure)}` : what(figure));
}

/**
 * @param {Distribution} odds
 * @param {(value: unknown) => boolean} holds
 */
export function chanceThat({ distribution }, holds) {
  return distribution.reduce((sum, { value, p }) => sum + (holds(value) ? p : 0), 0);
}

/**
 * The chance that something has happened by a time.
 * @param {Distribution} odds
 * @param {number} time
 */
export function chanceBy(odds, time) {
  return chanceThat(odds, (value) => typeof value === "number" && value <= time);
}

/**
 * @param {Distribution} odds
 * @returns {string | undefined} What its values are, as `typeof` says. Undefined where no outcome has the field.
 */
export function kindOf({ distribution }) {
  const first = distribution.find(({ value }) => value !== null);
  return first && typeof first.value;
}

/**
 * Each time at which any of the lead's events can happen, and those between.
 * @param {Odds[]} answers
 * @param {Resolution} resolution
 */
export function times(answers, { lead }) {
  const values = answers.flatMap(({ odds }) =>
    lead.flatMap(({ field, by }) => (by && odds[field]?.distribution) || []),
  );
  const last = Math.max(1, ...values.map(({ value }) => Number(value)));
  return Array.from({ length: last }, (_, index) => index + 1);
}

/**
 * @param {Odds} answer
 * @param {Resolution} resolution
 * @returns {{figure: Figure, value: string, note?: string}[]}
 */
function figures({ odds, estimate }, { lead }) {
  const about = estimate ? "≈\u00a0" : "";
  return lead.flatMap((figure) => {
    const field = odds[figure.field];
    const kind = field && !figure.by && kindOf(field);
    if (!kind) return [];
    if (kind === "boolean") return [{ figure, value: about + percent(chanceThat(field, (value) => value === true)) }];
    const partial = field.distribution.some(({ value }) => value === null);
    if (kind === "number") {
      return [{ figure, value: about + decimal(field.mean ?? 0), note: partial ? "on average, if any" : "on average" }];
    }
    const named = field.distribution.filter(({ value }) => value !== null);
    const { value, p } = named.reduce((best, chance) => (chance.p > best.p ? chance : best));
    const chance = field.distribution.length > 1 ? oneOfSeveral(p) : percent(p);
    return [{ figure, value: valueWords(value), note: `${about}${chance}` }];
  });
}

/**
 * The first figure, for where the charts are out of sight.
 * @param {Odds} answer
 * @param {Resolution} resolution
 */
export function headline(answer, resolution) {
  if (answer.forbidden) return "Not allowed";
  const [first] = figures(answer, resolution);
  return first
    ? `${figureWords(first.figure)}: ${first.value}${first.note ? ` ${first.note}` : ""}`
    : "See the odds below";
}

/**
 * Running totals, of which the first is shown even if it never happens.
 * @param {Odds} answer
 * @param {Resolution} resolution
 */
function timeline(answer, resolution) {
  const timed = resolution.lead.filter(({ field, by }) => by && answer.odds[field]);
  const shown = timed.filter(({ field }, index) => index === 0 || kindOf(answer.odds[field]));
  const all = times([answer], resolution);
  const row = (/** @type {Figure} */ figure) =>
    h(
      "div",
      { class: "timeline", "data-field": figure.field },
      h("dt", {}, figureWords(figure)),
      ...all.map((time) =>
        h("dd", {}, h("span", {}, `${time}:`), " ", h("b", {}, percent(chanceBy(answer.odds[figure.field], time)))),
      ),
    );
  return shown.map(row);
}

/**
 * @param {Odds} answer
 * @param {Resolution} resolution
 */
export function leadView(answer, resolution) {
  const tiles = figures(answer, resolution).map(({ figure, value, note }, index, all) => {
    const unit = resolution.sides.find(({ name }) => name === figure.side)?.unit;
    const isFirst = all.findIndex((other) => other.figure.side === figure.side) === index;
    const name = isFirst && unit && getAt(answer.input, [unit, "name"]);
    const title = plain(resolution.outcome_schema.properties?.[figure.field]?.description ?? "");
    return h(
      "div",
      { "data-field": figure.field, title },
      h("dt", {}, figureWords(figure), typeof name === "string" && h("span", { class: "who" }, name)),
      h("dd", {}, h("b", {}, value), note && " ", note && h("span", {}, note)),
    );
  });
  const parts = [...tiles, ...timeline(answer, resolution)];
  return !answer.forbidden && parts.length > 0 && h("dl", { class: "lead card" }, ...parts);
}
