// One outcome field's distribution: columns for a number, and rows for a flag or a name.

/** @import { Chance, Distribution } from "./types.js" */
import { fill, h, svg } from "./dom.js";
import { decimal, oneOfSeveral, percent, valueWords } from "./words.js";

/** @typedef {{value: unknown}} Rolled */
/** @typedef {{value: number, p: number}} Column */

/** Tails lower than this share of the peak would be less than a pixel high. */
const VISIBLE = 0.004;
const MOST_FILLED_COLUMNS = 150;
const MOST_TICKS = 8;
const TOP = 16;
const BASE = 88;

/** @param {{p: number}[]} chances */
function total(chances) {
  return chances.reduce((sum, { p }) => sum + p, 0);
}

/**
 * @param {string} name
 * @param {Distribution} odds
 * @param {{title: string, note?: string}} caption
 * @param {Rolled} [rolled]
 */
export function chart(name, odds, { title, note }, rolled) {
  const numbers = odds.distribution.flatMap(({ value, p }) => (typeof value === "number" ? [{ value, p }] : []));
  const none = total(odds.distribution.filter(({ value }) => value === null));
  const numeric = numbers.length > 0;
  const mean = numeric && typeof odds.mean === "number" && decimal(odds.mean);
  return h(
    "figure",
    { class: "chart card", "data-field": name },
    h(
      "figcaption",
      {},
      h("h3", {}, title),
      mean && h("span", { class: "mean" }, none > 0 ? "mean if any " : "mean ", h("b", {}, mean)),
    ),
    note && h("p", { class: "note" }, note),
    ...(numeric ? columns(title, numbers, rolled) : [rows(odds.distribution, rolled)]),
    numeric && none > 0 && h("p", { class: "note" }, `None: ${percent(none)}`),
    rolled && h("p", { class: "fell" }, h("b", {}, `Rolled: ${valueWords(rolled.value)}`), standing(odds, rolled)),
    numeric && table(title, odds.distribution),
  );
}

/**
 * Where a roll fell among all that might have been.
 * @param {Distribution} odds
 * @param {Rolled} rolled
 */
function standing({ distribution }, { value }) {
  if (typeof value !== "number") {
    const p = total(distribution.filter((chance) => chance.value === value));
    return ` · chance ${oneOfSeveral(p)}`;
  }
  const share = (/** @type {number} */ sign) =>
    percent(total(distribution.filter((other) => typeof other.value === "number" && (other.value - value) * sign > 0)));
  return ` · ${share(-1)} lower, ${share(1)} higher`;
}

/**
 * The columns worth drawing, with the rolled one however unlikely it was.
 * @param {Column[]} numbers
 * @param {unknown} rolled
 * @returns {Column[]}
 */
function visibleColumns(numbers, rolled) {
  const peak = Math.max(...numbers.map(({ p }) => p));
  const seen = numbers.filter(({ p }) => numbers.length <= MOST_TICKS || p >= peak * VISIBLE).map(({ value }) => value);
  if (typeof rolled === "number") seen.push(rolled);
  const low = Math.min(...seen);
  const high = Math.max(...seen);
  const chances = new Map(numbers.map(({ value, p }) => [value, p]));
  const within = [...new Set([...chances.keys(), ...seen])].filter((value) => value >= low && value <= high);
  // Impossible values keep their place, so that the axis is to scale.
  const values =
    within.every(Number.isInteger) && high - low < MOST_FILLED_COLUMNS
      ? Array.from({ length: high - low + 1 }, (_, index) => low + index)
      : within.sort((a, b) => a - b);
  return values.map((value) => ({ value, p: chances.get(value) ?? 0 }));
}

/**
 * Widths are percentages, so the chart fits any screen and its text keeps its size.
 * @param {string} title
 * @param {Column[]} numbers
 * @param {Rolled} [rolled]
 */
function columns(title, numbers, rolled) {
  const shown = visibleColumns(numbers, rolled?.value);
  const peak = Math.max(...shown.map(({ p }) => p));
  const width = 100 / shown.length;
  const at = (/** @type {number} */ place) => `${place * width}%`;
  const top = (/** @type {number} */ p) => BASE - (p > 0 ? Math.max((p / peak) * (BASE - TOP), 1) : 0);
  const hit = shown.findIndex(({ value }) => value === rolled?.value);
  const bars = shown.map(({ value, p }, index) =>
    svg("rect", {
      class: index === hit ? "bar rolled" : "bar",
      "data-value": value,
      x: at(index + 0.08),
      y: top(p),
      width: at(0.84),
      height: BASE - top(p),
      rx: 1.5,
    }),
  );
  const every = [1, 2, 5, 10, 20, 50].find((n) => shown.length / n <= MOST_TICKS) ?? Math.ceil(shown.length / 6);
  const evenly = shown.every(({ value }, index) => value === shown[0].value + index);
  const ticks = shown.map(
    ({ value }, index) =>
      (evenly ? value : index) % every === 0 && svg("text", { x: at(index + 0.5), y: BASE + 14 }, decimal(value)),
  );
  const marker =
    hit >= 0 &&
    svg(
      "svg",
      { class: "marker", x: at(hit + 0.5), y: top(shown[hit].p) - 3 },
      svg("path", { d: "M0 0L-5.5 -9H5.5Z" }),
    );
  const axis = svg("line", { x1: 0, x2: "100%", y1: BASE + 0.5, y2: BASE + 0.5 });
  const picture = svg("svg", { height: BASE + 18, "aria-hidden": "true" }, ...bars, axis, ...ticks, marker);
  return readout(title, picture, bars, shown, numbers);
}

/**
 * Makes the columns a slider, which gives the chance of at least the value under the pointer or the arrow keys.
 * @param {string} title
 * @param {SVGElement} picture
 * @param {SVGElement[]} bars
 * @param {Column[]} shown
 * @param {Column[]} numbers
 */
function readout(title, picture, bars, shown, numbers) {
  const last = shown.length - 1;
  const range = { "aria-valuemin": shown[0].value, "aria-valuemax": shown[last].value };
  const slider = h("div", { class: "columns", role: "slider", tabindex: 0, "aria-label": title, ...range }, picture);
  const line = h("p", { class: "readout", "aria-hidden": "true" });
  const atLeast = (/** @type {number} */ least) => total(numbers.filter(({ value }) => value >= least));
  let chosen = 0;

  /** @param {number} index */
  function choose(index) {
    chosen = Math.min(Math.max(index, 0), last);
    const { value, p } = shown[chosen];
    for (const [place, bar] of bars.entries()) bar.classList.toggle("counted", place >= chosen);
    const least = [`At least ${decimal(value)}: `, h("b", {}, percent(atLeast(value)))];
    fill(line, h("span", {}, ...least), " ", h("span", { class: "note" }, `exactly ${percent(p)}`));
    slider.setAttribute("aria-valuenow", String(value));
    slider.setAttribute("aria-valuetext", line.textContent);
  }

  /** @param {PointerEvent} event */
  function point(event) {
    const { left, width } = picture.getBoundingClientRect();
    choose(Math.floor(((event.clientX - left) / width) * shown.length));
  }

  slider.addEventListener("pointermove", point);
  slider.addEventListener("pointerdown", point);
  slider.addEventListener("keydown", (event) => {
    const [down, up] = [chosen - 1, chosen + 1];
    const next = { ArrowLeft: down, ArrowDown: down, ArrowRight: up, ArrowUp: up, Home: 0, End: last }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    choose(next);
  });
  // It opens on the median, but never on the lowest value, of which "at least" says nothing.
  const median = shown.findLastIndex(({ value }) => atLeast(value) >= total(numbers) / 2);
  const second = shown.findIndex(({ p }, index) => index > 0 && p > 0);
  choose(Math.max(median, second));
  return [slider, line];
}

/**
 * @param {Chance[]} chances
 * @param {Rolled} [rolled]
 */
function rows(chances, rolled) {
  const yesFirst = chances.toSorted((a, b) => Number(b.value === true) - Number(a.value === true));
  const row = (/** @type {Chance} */ { value, p }) => {
    const kind = rolled && value === rolled.value ? "bar rolled" : "bar counted";
    const track = svg("rect", { class: "track", width: "100%", height: 8, rx: 2 });
    const bar = svg("rect", { class: kind, "data-value": String(value), width: `${p * 100}%`, height: 8, rx: 2 });
    const picture = svg("svg", { height: 8, "aria-hidden": "true" }, track, bar);
    return h("li", {}, h("span", {}, valueWords(value)), " ", h("b", {}, oneOfSeveral(p)), picture);
  };
  return h("ul", { class: "rows" }, ...yesFirst.map(row));
}

/**
 * Built when it is opened, as it can have a thousand rows.
 * @param {string} title
 * @param {Chance[]} chances
 */
function table(title, chances) {
  const fold = h("details", { class: "figures" }, h("summary", { "aria-label": `Table of ${title}` }, "Table"));
  const row = (/** @type {Chance} */ { value, p, at_least }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, valueWords(value)),
      h("td", {}, percent(p)),
      h("td", {}, typeof at_least === "number" && percent(at_least)),
    );
  const build = () => {
    const head = h("tr", {}, ...["Value", "Exactly", "At least"].map((text) => h("th", { scope: "col" }, text)));
    fold.append(h("table", { "aria-label": title }, h("thead", {}, head), h("tbody", {}, ...chances.map(row))));
  };
  fold.addEventListener("toggle", build, { once: true });
  return fold;
}
