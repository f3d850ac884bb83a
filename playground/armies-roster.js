// What the page says of each list: its units with their choices, and all that the figures leave out.

/** @import { Army, Notice, Unit } from "./armies-types.js" */
import { option, picker } from "./armies-question.js";
import { MOST_UNITS, titleOf } from "./armies-units.js";
import { h, newId } from "./dom.js";
import { named } from "./names.js";
import { plain } from "./plain.js";
import { count } from "./words.js";

/** @param {Notice} notice */
const isOmission = ({ code }) => code === "not_applied" || code === "unknown_rule";

/**
 * The names of the rules that were not applied, or the notice's own words where it is about no one rule.
 * @param {Notice[]} notices
 */
export function omissions(notices) {
  const names = (/** @type {Notice} */ { rules, written, detail }) => (rules?.length ? rules : [written ?? detail]);
  const all = notices.filter(isOmission).flatMap(names);
  // A list's notice and the table's name one rule, but the second has lost its commas.
  const letters = all.map((name) => name.replace(/[\p{P}\s]/gu, ""));
  return all.filter((_, index) => letters.indexOf(letters[index]) === index);
}

/**
 * @param {Army} army
 * @param {(unit: Unit) => Notice[]} noticesOf
 */
export function omittedView(army, noticesOf) {
  const line = (/** @type {string} */ title, /** @type {string[]} */ texts) =>
    texts.length > 0 &&
    h("div", {}, h("dt", {}, named(title)), ...texts.map((text) => h("dd", {}, h("bdi", {}, plain(text)))));
  // An unread unit has a notice too, which would say the same again.
  const general = army.notices.filter(({ detail }) => !army.unread.some((unit) => detail.includes(unit.detail)));
  const over = army.units.filter(({ benched }) => !benched).slice(MOST_UNITS);
  const lines = [
    ...army.unread.map(({ name, detail }) => line(name, [`Could not be read, and is not in the table. ${detail}`])),
    line(
      `Past the ${MOST_UNITS} units that a table holds. Untick others to make room`,
      over.map((unit) => titleOf(army, unit)),
    ),
    line(
      "The whole army",
      general.map(({ detail }) => detail),
    ),
    ...army.units
      .filter(({ benched }) => !benched)
      .map((unit) => line(titleOf(army, unit), omissions(noticesOf(unit)))),
  ];
  const content = lines.some(Boolean) ? h("dl", {}, ...lines) : h("p", {}, "Every rule of these units is applied.");
  return h("div", { class: "omitted" }, h("h3", {}, named(army.name)), content);
}

/**
 * @param {Army} army
 * @param {Unit} unit
 * @param {() => void} changed
 */
function unitView(army, unit, changed) {
  const tick = h("input", { type: "checkbox", checked: !unit.benched });
  tick.addEventListener("change", () => {
    unit.benched = !tick.checked;
    changed();
  });
  const picks = unit.picks ?? unit.choices.map(({ chosen }) => chosen);
  const choices = unit.choices.map(({ name, options }, index) =>
    picker(
      newId(),
      named(name),
      options.map(({ name }, at) => option(String(at), name)),
      String(picks[index]),
      (picked) => {
        picks[index] = Number(picked);
        unit.picks = picks;
        changed();
      },
    ),
  );
  const remarks = unit.notices.filter((notice) => !isOmission(notice));
  const size = `${count(unit.models, "model")}, ${count(unit.points, "point")}${unit.leaders.length ? ", without leaders" : ""}`;
  return h(
    "li",
    {},
    h(
      "label",
      { class: "enlisted" },
      tick,
      h("strong", {}, named(titleOf(army, unit))),
      h("span", { class: "note" }, size),
    ),
    ...choices,
    remarks.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, `${count(remarks.length, "note")} on how it was read`),
        ...remarks.map(({ detail }) => h("p", { class: "note" }, plain(detail))),
      ),
  );
}

/**
 * @param {Army} army
 * @param {() => void} changed
 */
export function rosterView(army, changed) {
  return h(
    "section",
    { class: "stack" },
    h("h2", {}, named(army.name), ": units and choices"),
    h("ul", { class: "card roster" }, ...army.units.map((unit) => unitView(army, unit, changed))),
  );
}
