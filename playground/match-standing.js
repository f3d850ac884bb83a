// How a match stands: its terms, its result, its units and each player's luck.

/** @import { Luck, Note, Status, Units } from "./match-types.js" */
import { h } from "./dom.js";
import { named, namedList } from "./names.js";
import { dated } from "./review.js";
import { count, decimal } from "./words.js";

/**
 * @param {Status} status
 * @param {string} game The ruleset's title.
 */
export function termsView({ label, players, round, next_turn, closed, closing = [], expires_at, notices }, game) {
  const sides = players.length === 2 ? [named(players[0]), " against ", named(players[1])] : namedList(players);
  const fleeting = notices.some(({ code }) => code === "in_memory") ? ", or until the service restarts" : "";
  const asking = !closed && closing.length > 0;
  return [
    h("h2", {}, ...(label ? [named(label)] : sides)),
    label && h("p", { class: "players" }, ...sides),
    h("p", {}, h("strong", {}, closed ? "Finished" : "In play"), ` · Round ${round} · ${count(next_turn - 1, "roll")}`),
    asking && h("p", {}, "Asking to end the match: ", ...namedList(closing)),
    h("p", { class: "note" }, `${game}. Kept until ${dated(expires_at)}${fleeting}.`),
  ];
}

/** @param {Note} result */
export function resultView({ winner, text }) {
  return h(
    "div",
    { class: "card match-result" },
    h("p", { class: "note" }, "The referee's result"),
    h("h3", {}, ...(winner ? [named(winner), " wins"] : ["No winner"])),
    text && h("p", {}, h("q", {}, named(text))),
  );
}

/** @param {Units} units */
export function unitsView(units) {
  const all = Object.entries(units);
  const army = (/** @type {string} */ owner) =>
    h(
      "div",
      {},
      h("h3", {}, named(owner)),
      h(
        "dl",
        { class: "standing" },
        ...all
          .filter(([, { player }]) => player === owner)
          .map(([name, { summary }]) => h("div", {}, h("dt", {}, named(name)), h("dd", {}, summary))),
      ),
    );
  const owners = new Set(all.map(([, { player }]) => player));
  return [h("h2", {}, "Units as they stand"), h("div", { class: "card stack" }, ...[...owners].map(army))];
}

/**
 * Fair dice stray by one standard deviation or more in about a third of games, by two in 5% and by three in 0.3%.
 * @param {number} z
 */
function fortune(z) {
  const luck = z > 0 ? "lucky" : "unlucky";
  if (Math.abs(z) < 1) return "about average";
  if (Math.abs(z) < 2) return `a little ${luck}`;
  return Math.abs(z) < 3 ? luck : `very ${luck}`;
}

/** @param {[string, Luck]} entry */
function luckOf([player, { dice, real_dice, successes, expected, z }]) {
  if (dice === 0) return h("li", {}, h("strong", {}, named(player)), " has rolled no dice that count towards luck.");
  const typed = real_dice > 0 ? ` ${real_dice} of the dice ${real_dice === 1 ? "was" : "were"} typed in.` : "";
  const tally = `${count(successes, "success", "successes")} from ${count(dice, "die", "dice")}`;
  return h(
    "li",
    {},
    h("p", {}, h("strong", {}, named(player)), ` has been ${fortune(z)}.`),
    h("p", { class: "note" }, `${tally}, where average dice give ${decimal(expected)}.${typed}`),
  );
}

/** @param {Status} status */
export function luckView({ luck }) {
  return [
    h("h2", {}, "Luck"),
    h(
      "div",
      { class: "card stack" },
      h("ul", { class: "stack" }, ...Object.entries(luck).map(luckOf)),
      h("p", { class: "note" }, "Luck is a guide and not evidence: fair dice make someone lucky now and then."),
    ),
  ];
}
