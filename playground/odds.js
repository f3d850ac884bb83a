// Chooses which of an answer's distributions to chart, and in what order.

/** @import { Distribution, JsonObject, Odds, Resolution, Schema } from "./types.js" */
import { chart } from "./chart.js";
import { h } from "./dom.js";
import { getAt } from "./json.js";
import { figureWords, kindOf, leadView } from "./lead.js";
import { noticeList } from "./messages.js";
import { plain } from "./plain.js";
import { shapeOf } from "./schema.js";
import { count, decimal, valueWords } from "./words.js";

const CHARTS_SHOWN = 6;
/** Notices about what the player wrote go above the charts, and those about the ruleset below. */
const ABOUT_INPUT = ["unknown_rule", "not_applied"];

// The folds that the reader has opened stay open as the odds change.
/** @type {Set<string>} */
const opened = new Set();

/**
 * The resolution's lead and headline come first, and the others follow in the service's order. A field that says when
 * something happened is in the lead alone, since "at least 3" would mislead.
 * @param {Odds} answer
 * @param {Resolution} resolution
 */
function sorted({ odds }, { lead, headline }) {
  const first = [...lead.map(({ field }) => field), ...headline];
  const rank = (/** @type {string} */ name) => (first.includes(name) ? first.indexOf(name) : first.length);
  const charted = Object.entries(odds).filter(([name]) => !lead.some(({ field, by }) => by && field === name));
  const fields = charted.sort(([a], [b]) => rank(a) - rank(b));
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
 * @param {Resolution} resolution
 * @param {JsonObject} [outcome] That of a roll, to mark in each chart.
 * @param {import("./dom.js").Child} [comparison]
 */
export function oddsView(answer, resolution, outcome, comparison) {
  const { varying, certain } = sorted(answer, resolution);
  const title = (/** @type {string} */ name) =>
    figureWords(resolution.lead.find(({ field }) => field === name) ?? { field: name });
  const charts = varying.map(([name, field]) => {
    const schema = resolution.outcome_schema.properties?.[name] ?? {};
    // A name such as "Result" does not say whose it is, and it may be either side's.
    const note = kindOf(field) === "string" ? plain(schema.description ?? "") : undefined;
    const rolled = outcome && { value: getAt(outcome, [name]) ?? null };
    return chart(name, inGameOrder(field, schema), { title: title(name), note }, rolled);
  });
  const { estimate } = answer;
  const unchanging = estimate ? "that no sample changed" : "that the dice cannot change";
  const grid = (/** @type {HTMLElement[]} */ some) => h("div", { class: "charts" }, ...some);
  const rest = charts.slice(CHARTS_SHOWN);
  const fact = (/** @type {[string, Distribution]} */ [name, { distribution }]) =>
    h("div", {}, h("dt", {}, title(name)), h("dd", {}, valueWords(distribution[0].value)));
  const facts = h("dl", { class: "facts card" }, ...certain.map(fact));
  return [
    leadView(answer, resolution),
    estimate &&
      h(
        "p",
        { class: "notices estimate" },
        `Exact odds are too much work here, so these are estimated from ${count(estimate.samples, "roll")}. ` +
          `Each chance is within about ${decimal(estimate.margin * 100)} percentage points.`,
      ),
    comparison,
    noticeList(answer.notices.filter(({ code }) => ABOUT_INPUT.includes(code))),
    answer.forbidden && h("p", { class: "problem" }, answer.forbidden.text),
    ...(charts.length > 0
      ? [
          grid(charts.slice(0, CHARTS_SHOWN)),
          rest.length > 0 && fold("rest", count(rest.length, "more chart"), grid(rest)),
          certain.length > 0 && fold("certain", `${count(certain.length, "result")} ${unchanging}`, facts),
        ]
      : [h("p", { class: "note" }, `These are results ${unchanging}.`), facts]),
    noticeList(answer.notices.filter(({ code }) => !ABOUT_INPUT.includes(code))),
  ];
}
