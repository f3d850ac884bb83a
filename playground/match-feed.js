// A match's rolls and notes, newest first. Only the latest are drawn, and the rest wait as text.

/** @import { MatchEvent, Note, Roll } from "./match-types.js" */
import { byId, fill, h } from "./dom.js";
import { withTrail } from "./exhibit.js";
import { named, namedList, show } from "./names.js";
import { noteView } from "./notes.js";
import { count, words } from "./words.js";

const AT_A_TIME = 30;
const MARKS = { dispute: "Disputed", void: "Declared void", ruling: "Ruled on" };

const list = byId("feed", HTMLElement);
const earlier = byId("earlier", HTMLButtonElement);
/** @type {MatchEvent[]} */
const events = [];
/** @type {Note[]} */
export const notes = [];
/** The events from `first` up to `end` are drawn. */
let [first, end, most] = [0, 0, AT_A_TIME];

/** @param {Roll} roll */
function tags({ source, match: { units = [] } }) {
  return [
    source === "supplied" && h("span", { class: "tag" }, "Real dice"),
    ...units.map(
      ({ name, changed }) =>
        changed && h("span", { class: "tag" }, "Changed for ", named(name), `: ${changed.map(words).join(", ")}`),
    ),
  ];
}

/** @param {string} data */
function rollView(data) {
  /** @type {Roll} */
  const roll = JSON.parse(data);
  const { turn, player, units = [] } = roll.match;
  const names = units.flatMap(({ name }) => name ?? []);
  const head = [
    h(
      "span",
      { class: "who" },
      `Turn ${turn} · `,
      h("strong", {}, named(player)),
      ` · ${words(roll.resolution)}`,
      names.length > 0 && " · ",
      ...namedList(names),
    ),
    roll.label && h("q", {}, named(roll.label)),
    h("span", { class: "what" }, roll.error ? `The roll failed. ${roll.error.detail}` : named(roll.summary)),
    h("span", { class: "tags" }, ...tags(roll), h("span", { class: "tags", "data-turn": turn })),
  ];
  if (roll.error) return h("div", { class: "spent" }, ...head);
  return withTrail(h("details", {}, h("summary", {}, ...head)), () => JSON.parse(data));
}

/** @param {MatchEvent} event */
function itemView({ type, data }) {
  return show(h("li", { class: `logged-${type}` }), type === "roll" ? rollView(data) : noteView(JSON.parse(data)));
}

/** A roll is marked by notes that come after it. */
function finish() {
  for (const place of list.querySelectorAll("[data-turn]")) {
    const about = notes.filter(({ turn }) => String(turn) === place.getAttribute("data-turn"));
    const marks = Object.entries(MARKS).filter(([kind]) => about.some((note) => note.kind === kind));
    fill(place, ...marks.map(([, text]) => h("span", { class: "tag contested" }, text)));
  }
  earlier.hidden = first === 0;
  earlier.textContent = `Show earlier (${count(first, "entry", "entries")})`;
}

export function lastEvent() {
  return events.at(-1)?.id ?? 0;
}

/** @param {MatchEvent[]} fresh */
export function keepEvents(fresh) {
  events.push(...fresh);
  notes.push(...fresh.filter(({ type }) => type === "note").map(({ data }) => JSON.parse(data)));
}

export function drawFeed() {
  if (events.length === 0) return fill(list, h("li", { class: "note" }, "Nothing has been rolled yet."));
  if (end === 0) {
    first = end = Math.max(0, events.length - most);
    fill(list);
  }
  list.prepend(...events.slice(end).map(itemView).reverse());
  end = events.length;
  // What the reader has opened or is on stays.
  while (end - first > most && !list.lastElementChild?.querySelector("[open], :focus")) {
    list.lastElementChild?.remove();
    first += 1;
  }
  finish();
}

earlier.addEventListener("click", () => {
  const from = Math.max(0, first - 4 * AT_A_TIME);
  const items = events.slice(from, first).map(itemView).reverse();
  list.append(...items);
  first = from;
  most = end - first + AT_A_TIME;
  finish();
  items[0].tabIndex = -1;
  items[0].focus();
});
