// A roll's steps, each with its dice.

/** @import { Die, Step } from "./types.js" */
import { button, h, svg } from "./dom.js";
import { decimal, words } from "./words.js";

/** Each face's pips, as places on a grid of three by three. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
/** @type {Record<number, string>} */
const OUTLINES = {
  4: "M16 1L31 29H1Z",
  8: "M16 0L31 16L16 32L1 16Z",
  10: "M16 1L31 13V20L16 31L1 20V13Z",
  12: "M16 1L31 12L25 30H7L1 12Z",
  20: "M16 1L30 8V24L16 31L2 24V8Z",
};

/**
 * @param {number} sides
 * @param {number} face
 */
export function dieFace(sides, face) {
  const outline = OUTLINES[sides];
  const body = outline
    ? svg("path", { class: "body", d: outline })
    : svg("rect", { class: "body", x: 1, y: 1, width: 30, height: 30, rx: 6 });
  const pip = (/** @type {number} */ place) =>
    svg("circle", { cx: 8.5 + (place % 3) * 7.5, cy: 8.5 + Math.floor(place / 3) * 7.5, r: 2.7 });
  const marks = sides === 6 ? PIPS[face - 1].map(pip) : [svg("text", { x: 16, y: sides === 4 ? 25 : 21 }, `${face}`)];
  return svg("svg", { class: "face", viewBox: "0 0 32 32", "aria-hidden": "true" }, body, ...marks);
}

/** @typedef {(die: {index: number, sides: number, face: number}, element: HTMLElement) => void} Choose */

/**
 * @param {Die} die
 * @param {Choose} [choose] Makes it a button.
 */
function dieView(die, choose) {
  const again = die.reroll_of === undefined ? "" : `, a re-roll${die.because ? ` for ${die.because}` : ""}`;
  const meaning = die.result === "rerolled" ? "re-rolled" : words(die.result).toLowerCase();
  const label = `${die.face} on a d${die.sides}${again}: ${meaning}`;
  const failed = die.failed || die.result === "dropped";
  const kind = die.result === "rerolled" ? "die rerolled" : failed ? "die failed" : "die";
  const attributes = { class: kind, "aria-label": label, "data-index": die.index, "data-face": die.face };
  const face = dieFace(die.sides, die.face);
  if (!choose) return h("span", { ...attributes, role: "img", title: label }, face);
  const element = button(face, () => choose(die, element), { ...attributes, title: `${label}. Press to change it.` });
  return element;
}

/**
 * A step's dice, with each re-roll beside the die that it replaced.
 * @param {Step} step
 * @param {Choose} [choose]
 */
function pool(step, choose) {
  /** @type {Map<number | undefined, HTMLElement>} */
  const chains = new Map();
  for (const die of step.dice) {
    const chain = chains.get(die.reroll_of) ?? h("span", { class: "chain" });
    chain.append(dieView(die, choose));
    chains.set(die.index, chain);
  }
  return h("div", { class: "pool" }, ...new Set(chains.values()));
}

/**
 * @param {Step[]} trail
 * @param {Choose} [choose] What pressing a die does.
 */
export function trailView(trail, choose) {
  const items = trail.map((step, index) => {
    const { successes, expected } = step;
    const rolled = step.dice.length > 0;
    // What one or two dice were expected to give says little.
    const luck = step.dice.length > 2 && typeof successes === "number" && typeof expected === "number";
    const item = h(
      "li",
      { class: rolled ? "step thrown" : "step" },
      h(
        "p",
        { class: "whose" },
        h("span", {}, words(step.side)),
        luck && h("span", {}, `got ${successes}, expected ${decimal(expected)}`),
      ),
      h("p", { class: "text" }, step.text),
      rolled && pool(step, choose),
    );
    // However long the trail, its last step is there within a second.
    item.style.animationDelay = `${index * Math.min(110, 700 / trail.length)}ms`;
    return item;
  });
  return h("ol", { class: "trail" }, ...items);
}
