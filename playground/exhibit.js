// One record in a verdict: its problems, and what its replay says happened.

/** @import { Objection } from "./match-types.js" */
/** @import { Difference, Exhibit } from "./replay.js" */
/** @import { RollRecord } from "./types.js" */
import { h } from "./dom.js";
import { getAt } from "./json.js";
import { noticeList } from "./messages.js";
import { named, show } from "./names.js";
import { trailView } from "./trail.js";
import { count, prose, words } from "./words.js";

const DIFFERENCES_SHOWN = 5;
/** @type {Record<string, string>} */
const SOURCES = {
  random: "dice that the service drew",
  seed: "a seed that the caller chose",
  supplied: "real dice that were typed in",
  match: "a match's dice",
};

/**
 * Draws the dice only once it is opened, so that a long list stays light.
 * @param {HTMLDetailsElement} fold
 * @param {() => RollRecord} record
 */
export function withTrail(fold, record) {
  const draw = () => {
    const { trail, notices } = record();
    fold.append(show(h("div", { class: "tray stack" }), trailView(trail), noticeList(notices)));
  };
  fold.addEventListener("toggle", draw, { once: true });
  return fold;
}

/** @param {Exhibit} exhibit */
function differencesView({ differences, vouched, verdict }) {
  const item = (/** @type {Difference} */ { what, claimed, replayed }) =>
    h(
      "li",
      {},
      h("p", {}, `${what} in the record: `, h("q", {}, named(claimed))),
      h("p", {}, "In the replay: ", replayed === undefined ? "no such step" : h("q", {}, named(replayed))),
    );
  const title = vouched
    ? "The service worded this otherwise when it made the record."
    : verdict.rules_changed
      ? "The record's words are not the replay's. They were changed, or the rules were worded otherwise then."
      : "The record's words are not those that its dice give.";
  const more = differences.length - DIFFERENCES_SHOWN;
  return h(
    "div",
    { class: vouched ? "caution wording" : "problem wording" },
    h("strong", {}, title),
    h("ul", {}, ...differences.slice(0, DIFFERENCES_SHOWN).map(item)),
    more > 0 && h("p", {}, `And ${count(more, "more step")}.`),
  );
}

/** @param {Objection} objection */
function objectionView({ pointer, detail }) {
  return h("li", {}, pointer && h("code", {}, pointer), pointer && " ", ...prose(detail));
}

/**
 * @param {Exhibit} exhibit
 * @param {{title: string, problems: Objection[], unsure: boolean, open: boolean}} standing
 */
export function exhibitView(exhibit, { title, problems, unsure, open }) {
  const { record, replayed, unreplayed, vouched, differences } = exhibit;
  const player = getAt(record, ["match", "player"]);
  const source = typeof record.source === "string" && Object.hasOwn(SOURCES, record.source) && SOURCES[record.source];
  const about = replayed && [
    `${words(replayed.resolution)}, `,
    named(getAt(replayed, ["ruleset", "id"])),
    !!record.houserules && ", with house rules",
    !!player && ", by ",
    !!player && named(player),
    source && (vouched ? `, with ${source}` : `. It claims ${source}`),
    ".",
  ];
  const label = vouched ? "Its label: " : "Its label, which nothing checks: ";
  const steps = h("details", {}, h("summary", {}, "The replay, step by step"));
  if (replayed) withTrail(steps, () => replayed).open = open;
  return h(
    "li",
    { class: "exhibit stack" },
    h("div", {}, h("h4", {}, title), about && h("p", { class: "note" }, ...about)),
    problems.length > 0 && h("ul", { class: unsure ? "caution" : "problem" }, ...problems.map(objectionView)),
    replayed && h("p", { class: "replayed" }, "The replay says: ", h("strong", {}, named(replayed.summary))),
    differences.length > 0 && differencesView(exhibit),
    unreplayed && h("p", { class: "caution" }, "It gave no replay, so its words are not shown. ", ...prose(unreplayed)),
    !!record.label && h("p", { class: "note" }, label, h("q", {}, named(record.label))),
    replayed && steps,
  );
}
