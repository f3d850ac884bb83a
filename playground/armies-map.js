// The heat map. Each cell has its figure, a bar and a shade, so that none depends on colour.

/** @import { Measure } from "./armies-measures.js" */
/** @import { Cell, Table } from "./armies-types.js" */
import { h } from "./dom.js";
import { named, unmarked } from "./names.js";
import { placeWords, plain } from "./plain.js";
import { count, percent } from "./words.js";

/** @typedef {{title: string, omitted: number}} Heading `omitted` counts the unit's rules that were not applied. */
/** @typedef {{name: string, units: Heading[]}} Axis */

const COLUMNS_ON_A_PHONE = 6;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * Short enough for a phone. Only what is certain reads as 0% or 100%.
 * @param {number} value
 * @param {Measure} measure
 * @param {boolean} estimated
 */
function figure(value, { chance }, estimated) {
  if (!chance) return String(Number(value.toFixed(Math.abs(value) < 10 ? 1 : 0))).replace("-", "−");
  if (!estimated && value > 1e-9 && value < 0.005) return "<1%";
  if (!estimated && value >= 0.995 && value < 1 - 1e-9) return ">99%";
  return `${Math.round(value * 100)}%`;
}

/** @param {import("./types.js").Fault} fault */
function faultWords({ pointer, detail }) {
  const place = placeWords(pointer.replace(/^\/(attackers|defenders)\/\d+/, "/input"));
  return place ? `${place}: ${detail}` : detail;
}

/**
 * Why a cell has no figure, and what holds for it alone.
 * @param {Cell} cell
 * @param {number | undefined} value
 */
function remarksOn({ error, forbidden, notices = [] }, value) {
  if (error) return [`Failed: ${error.errors?.map(faultWords).join(" ") || error.detail}`];
  if (forbidden) return [forbidden.text];
  const lacking = value === undefined ? ["This fight has no such result, in these circumstances."] : [];
  return [...lacking, ...notices.map(({ detail }) => detail)];
}

/**
 * @param {Heading} heading
 * @param {string} scope
 */
function headingView({ title, omitted }, scope) {
  const mark = omitted > 0 && h("small", { class: "omits" }, `${count(omitted, "rule")} not applied`);
  return h("th", { scope }, h("div", {}, named(title), " ", mark));
}

/**
 * One cell is in the tab order, and the arrow keys lead to the others.
 * @param {HTMLElement} body
 * @param {HTMLAnchorElement[][]} links
 * @param {(link: HTMLAnchorElement, row: number, column: number, opening: boolean) => void} aim
 */
function wire(body, links, aim) {
  let current = links[0][0];
  current.tabIndex = 0;
  // Addresses hold both units, so each is made only when its cell is reached.
  for (const type of ["focusin", "pointerover", "click", "keydown"]) {
    body.addEventListener(type, (event) => {
      const link = event.target instanceof Element && event.target.closest("a");
      if (!link) return;
      const [row, column] = [Number(link.dataset.row), Number(link.dataset.column)];
      aim(link, row, column, type === "click");
      if (type === "focusin") {
        current.tabIndex = -1;
        current = link;
        current.tabIndex = 0;
      }
      const step = event instanceof KeyboardEvent && !event.altKey && !event.metaKey && ARROWS[event.key];
      if (!step) return;
      event.preventDefault();
      links[row + step[0]]?.[column + step[1]]?.focus();
    });
  }
}

/**
 * @param {Table} table
 * @param {Measure} measure
 * @param {Axis[]} axes The attackers and the defenders.
 * @param {Parameters<typeof wire>[2]} aim Gives a cell's link its address.
 */
export function mapView({ cells }, measure, [rows, columns], aim) {
  const values = cells.map((row) =>
    row.map(({ means, forbidden }) => (means && !forbidden ? measure.read(means) : undefined)),
  );
  const most = measure.chance ? 1 : Math.max(1e-6, ...values.flat().map((value) => Math.abs(value ?? 0)));
  /** @type {Map<string, number>} */
  const footnotes = new Map();
  const footnote = (/** @type {string} */ text) =>
    footnotes.set(text, footnotes.get(text) ?? footnotes.size + 1).get(text);

  const links = cells.map((line, row) =>
    line.map((cell, column) => {
      const value = values[row][column];
      const remarks = remarksOn(cell, value).map(plain);
      const blank = cell.error ? "Failed" : "–";
      const text = value === undefined ? blank : (cell.estimate ? "≈" : "") + figure(value, measure, !!cell.estimate);
      const pair = `${rows.units[row].title} against ${columns.units[column].title}`;
      const label = unmarked([`${pair}: ${text}`, ...remarks].join(". "));
      const kind = value === undefined ? "blank" : value < 0 ? "loss" : "gain";
      const link = h(
        "a",
        {
          class: kind,
          href: "./",
          tabindex: -1,
          "aria-label": label,
          title: label,
          "data-row": row,
          "data-column": column,
        },
        h("span", {}, text),
        remarks.length > 0 && h("sup", {}, remarks.map(footnote).join(",")),
      );
      link.style.setProperty("--heat", String(Math.abs(value ?? 0) / most));
      return link;
    }),
  );
  const body = h(
    "tbody",
    {},
    ...links.map((line, row) =>
      h("tr", {}, headingView(rows.units[row], "row"), ...line.map((link) => h("td", {}, link))),
    ),
  );
  wire(body, links, aim);

  const margin = Math.max(0, ...cells.flat().map(({ estimate }) => estimate?.margin ?? 0));
  const bound = measure.chance ? ` It is within ${percent(margin)} of the true chance, 95 times in 100.` : "";
  const losses = values.flat().some((value) => (value ?? 0) < 0) ? " A striped cell is a loss." : "";
  return [
    h(
      "div",
      { id: "map-caption" },
      h("h3", {}, measure.title),
      h("p", { class: "note" }, plain(measure.description ?? "")),
      h("p", { class: "note" }, named(rows.name), " in the rows attacks ", named(columns.name), " in the columns."),
    ),
    columns.units.length > COLUMNS_ON_A_PHONE &&
      h("p", { class: "note sideways" }, `Scroll sideways for all ${columns.units.length} columns.`),
    h(
      "div",
      { class: "heat-frame" },
      h(
        "table",
        { class: "heat", "aria-labelledby": "map-caption" },
        h("thead", {}, h("tr", {}, h("td"), ...columns.units.map((unit) => headingView(unit, "col")))),
        body,
      ),
    ),
    h("p", { class: "note" }, `A longer bar is a larger figure.${losses} Choose a cell to open that fight in Play.`),
    margin > 0 &&
      h("p", { class: "note" }, `≈ marks an estimate from sample rolls, where exact odds were too much work.${bound}`),
    footnotes.size > 0 && h("ol", { class: "footnotes" }, ...[...footnotes.keys()].map((text) => h("li", {}, text))),
  ];
}
