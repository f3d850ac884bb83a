// Chooses which of an answer's distributions to chart, and in what order.

/** @import { Distribution, JsonObject, Odds, Schema } from "./types.js" */
import { chart } from "./chart.js";
import { h } from "./dom.js";
import { getAt } from "./json.js";
import { noticeList } from "./messages.js";
import { shapeOf } from "./schema.js";
import { count, decimal, oneOfSeveral, percent, valueWords, words } from "./words.js";

/** What a player asks first. Other fields follow in the service's order. */
const TELLING = [
  /^(allowed|result|success|survivor|cast|rallied|caught|disengaged|activated)$/,
  /^(total_wounds|winner|passed|wound|defender_wound)$/,
  /(stands_lost|casualties|losses|killed|routed)$/,
  /^(broken|contact|hits|charge_success|(attacker|defender)_(breaks|wound))$/,
  /^(destroyed|wounds|morale_wounds)$/,
];
const CHARTS_SHOWN = 6;
/** Notices about what the player wrote go above the charts, and those about the ruleset below. */
const ABOUT_INPUT = ["unknown_rule", "not_applied"];

// The folds that the reader has opened stay open as the odds change.
/** @type {Set<string>} */
const opened = new Set();

/** @param {string} name */
function rank(name) {
  const place = TELLING.findIndex((pattern) => pattern.test(name));
  return place < 0 ? TELLING.length : place;
}

/** @param {Odds} answer */
function sorted({ odds }) {
  const fields = Object.entries(odds).sort(([a], [b]) => rank(a) - rank(b));
  return {
    varying: fields.filter(([, field]) => field.distribution.length > 1),
    certain: fields.filter(([, field]) => field.distribution.length === 1),
  };
}

/**
 * @param {string} kind
 * @param {string} title
 * @param {HTMLElement} content
 */
function fold(kind, title, content) {
  const summary = h("summary", {}, title);
  const element = h("details", { class: kind, open: opened.has(kind) }, summary, content);
  summary.addEventListener("click", () => (element.open ? opened.delete(kind) : opened.add(kind)));
  return element;
}

/**
 * Names come sorted by the alphabet, but their schema has them in the game's order, such as from light to killed.
 * @param {Distribution} field
 * @param {Schema} schema
 * @returns {Distribution}
 */
function inGameOrder(field, schema) {
  const names = shapeOf(schema).enum ?? [];
  const place = (/** @type {unknown} */ value) => names.indexOf(String(value));
  return { ...field, distribution: field.distribution.toSorted((a, b) => place(a.value) - place(b.value)) };
}

/**
 * @param {Odds} answer
 * @param {Schema} schema The outcome's.
 * @param {JsonObject} [outcome] That of a roll, to mark in each chart.
 */
export function oddsView(answer, schema, outcome) {
  const { varying, certain } = sorted(answer);
  const charts = varying.map(([name, field]) =>
    chart(
      name,
      inGameOrder(field, schema.properties?.[name] ?? {}),
      outcome && { value: getAt(outcome, [name]) ?? null },
    ),
  );
  const grid = (/** @type {HTMLElement[]} */ some) => h("div", { class: "charts" }, ...some);
  const rest = charts.slice(CHARTS_SHOWN);
  const fact = (/** @type {[string, Distribution]} */ [name, { distribution }]) =>
    h("div", {}, h("dt", {}, words(name)), h("dd", {}, valueWords(distribution[0].value)));
  const facts = h("dl", { class: "facts card" }, ...certain.map(fact));
  const forbidden = answer.odds.allowed?.mean === 0;
  return [
    noticeList(answer.notices.filter(({ code }) => ABOUT_INPUT.includes(code))),
    forbidden && h("p", { class: "problem" }, "The rules do not allow this. Roll to see why."),
    ...(charts.length > 0
      ? [
          grid(charts.slice(0, CHARTS_SHOWN)),
          rest.length > 0 && fold("rest", count(rest.length, "more chart"), grid(rest)),
          certain.length > 0 &&
            fold("certain", `${count(certain.length, "result")} that the dice cannot change`, facts),
        ]
      : [h("p", { class: "note" }, "The dice cannot change these results."), facts]),
    noticeList(answer.notices.filter(({ code }) => !ABOUT_INPUT.includes(code))),
  ];
}

/**
 * The most telling figure, for where the charts are out of sight.
 * @param {Odds} answer
 */
export function headline(answer) {
  const [first] = sorted(answer).varying;
  if (!first) return answer.odds.allowed?.mean === 0 ? "Not allowed" : "The result is certain";
  const [name, { mean, distribution }] = first;
  if (typeof mean === "number") {
    const flag = distribution.some(({ value }) => typeof value === "boolean");
    return `${words(name)}: ${flag ? percent(mean) : `mean\u00a0${decimal(mean)}`}`;
  }
  const likeliest = distribution.reduce((best, chance) => (chance.p > best.p ? chance : best));
  return `${valueWords(likeliest.value)}: ${oneOfSeveral(likeliest.p)}`;
}
