// Reads the address, loads what it names, and shows that page.

/** @import { JsonObject, Listing, Problem, Ruleset } from "./types.js" */
/** @import { Answer } from "./api.js" */
import { beside, remember, settle, visit } from "./address.js";
import { Latest } from "./api.js";
import { carry } from "./carry.js";
import { current, currentResolution } from "./current.js";
import { byId, fill, h } from "./dom.js";
import { same } from "./json.js";
import { fromFragment, toFragment } from "./link.js";
import { problemBox } from "./messages.js";
import { plain } from "./plain.js";
import { leaveTable, openTable } from "./play.js";
import { ticketOf } from "./ticket.js";
import { words } from "./words.js";

const banner = byId("banner", HTMLElement);
const table = byId("table", HTMLElement);
const share = byId("share", HTMLElement);
const rulesetPicker = byId("ruleset", HTMLSelectElement);
const resolutionPicker = byId("resolution", HTMLSelectElement);
const carried = byId("carried", HTMLElement);
const loads = new Latest();

/** @type {Listing[]} */
let listings = [];
/** @type {Map<string, Ruleset>} */
const rulesets = new Map();
/** @type {Map<unknown, JsonObject>} Each match's newest ticket. No address holds one, and Back must not turn it back. */
const tickets = new Map();
/** Whether the table holds a state, which it keeps while Verify is shown. */
let isOpen = false;
let playTitle = "";

/** @param {"play" | "verify" | undefined} shown */
function showPage(shown) {
  for (const page of ["play", "verify"]) {
    byId(page, HTMLElement).hidden = page !== shown;
    byId(`to-${page}`, HTMLElement).setAttribute("aria-current", page === shown ? "page" : "false");
  }
  byId("skip", HTMLElement).hidden = shown !== "play";
}

/** @param {Problem} problem */
function fail(problem) {
  table.hidden = true;
  fill(banner, problemBox(problem, route));
}

/** @returns {Promise<boolean>} Whether the catalogue is there. */
async function loadListings() {
  /** @type {Answer<{rulesets: Listing[]}> | undefined} */
  const answer = await loads.send({ path: "v1/rulesets" });
  if (answer?.ok === false) fail(answer.problem);
  if (!answer?.ok) return false;
  listings = answer.body.rulesets;
  /** @type {Map<string, HTMLElement>} */
  const groups = new Map();
  for (const { id, title, edition, resolutions } of listings) {
    const isSingle = resolutions.filter((name) => name !== "dice").length === 1;
    const label = edition?.game ?? (isSingle ? "Charges and other single procedures" : "Other games");
    const group = groups.get(label) ?? h("optgroup", { label });
    groups.set(label, group);
    // A closed list shows the option alone, so it names its game too. Editions come oldest first.
    if (edition) group.prepend(h("option", { value: id, title }, `${edition.game}: ${edition.name}`));
    else group.append(h("option", { value: id }, title));
  }
  fill(rulesetPicker, ...groups.values());
  return true;
}

/** @param {string} id */
async function loadRuleset(id) {
  /** @type {Answer<Ruleset> | undefined} */
  const answer = await loads.send({ path: `v1/rulesets/${encodeURIComponent(id)}` });
  if (answer?.ok === false) fail(answer.problem);
  if (!answer?.ok) return undefined;
  rulesets.set(id, answer.body);
  return answer.body;
}

async function route() {
  loads.cancel();
  fill(banner);
  if (/^#verify($|[/?=])/.test(location.hash)) {
    showPage("verify");
    document.title = "Verify · Umpire";
    byId("verify-title", HTMLElement).focus();
    return;
  }
  const isReturn = isOpen && byId("play", HTMLElement).hidden;
  if (isReturn && location.hash === byId("to-play", HTMLAnchorElement).hash) {
    showPage("play");
    document.title = playTitle;
    // The link to Play makes an entry of its own, which must hold the roll and the match too.
    if (location.hash === toFragment(current.state)) remember();
    settle();
    return;
  }
  const held = ticketOf(current.state.request);
  if (held) tickets.set(held.id, held);
  leaveTable();
  isOpen = false;
  carried.hidden = true;

  // The old form must not be edited while the new one loads.
  table.inert = true;
  share.inert = true;
  if (listings.length === 0) {
    showPage(undefined);
    if (!(await loadListings())) return;
  }
  const link = fromFragment(location.hash);
  const listing =
    listings.find(({ id }) => id === link.ruleset) ?? listings.find(({ edition }) => edition?.current) ?? listings[0];
  const resolution = listing.resolutions.find((name) => name === link.resolution) ?? listing.resolutions[0];
  rulesetPicker.value = listing.id;
  fill(resolutionPicker, ...listing.resolutions.map((name) => h("option", { value: name }, words(name))));
  resolutionPicker.value = resolution;
  showPage("play");
  const ruleset = rulesets.get(listing.id) ?? (await loadRuleset(listing.id));
  if (!ruleset) return;

  const unknown = (link.ruleset || listing.id) !== listing.id || (link.resolution || resolution) !== resolution;
  if (unknown || link.damaged) {
    const why = unknown ? "names a ruleset or a resolution that this service lacks" : "is damaged, perhaps cut short";
    fill(banner, h("p", { class: "problem" }, `The link ${why}. This is an example instead.`));
  }
  const { summary, example } = ruleset.resolutions[resolution];
  const { request = example, thrown } = unknown ? {} : link;
  const match = tickets.get(beside().match);
  if (beside().match && !match) {
    const text = "A match's ticket is not kept when the page is reloaded. Add it to the JSON again to roll a turn.";
    fill(banner, h("p", { class: "problem" }, text));
  }
  fill(byId("summary", HTMLElement), plain(summary));
  playTitle = `${words(resolution)} · ${listing.id} · Umpire`;
  document.title = playTitle;
  byId("to-play", HTMLAnchorElement).href = location.hash || toFragment({ ruleset: listing.id, resolution });
  table.inert = false;
  share.inert = false;
  table.hidden = false;
  isOpen = true;
  openTable(ruleset, { ruleset: listing.id, resolution, request: match ? { ...request, match } : request, thrown });
}

async function pick() {
  const { id, resolutions } = listings.find((listing) => listing.id === rulesetPicker.value) ?? listings[0];
  const resolution = resolutions.find((name) => name === resolutionPicker.value) ?? resolutions[0];
  loads.cancel();
  table.inert = true;
  const ruleset = rulesets.get(id) ?? (await loadRuleset(id));
  if (!ruleset) return;
  const { request, left } = isOpen ? carry(current.ruleset, current.state, ruleset, resolution) : { left: [] };
  const isOwnWork = isOpen && !same(current.state.request.input, currentResolution().example.input);
  const kept = request && !same(request.input, ruleset.resolutions[resolution].example.input);
  visit({ ruleset: id, resolution, request });
  const notes = [
    kept && "Your units and settings were kept, as far as they fit here.",
    isOwnWork && !kept && "This is an example, as what you had entered has no place here.",
    left.length > 0 && `Left out: ${left.map(words).join(", ")}.`,
    (left.length > 0 || (isOwnWork && !kept)) && "Back brings it all back.",
  ].filter(Boolean);
  fill(carried, notes.join(" "));
  carried.hidden = notes.length === 0;
}

rulesetPicker.addEventListener("change", pick);
resolutionPicker.addEventListener("change", pick);
byId("skip", HTMLElement).addEventListener("click", () => byId("roll", HTMLElement).focus());
// Fired by back and forward, and by a fragment that is typed or followed.
addEventListener("popstate", route);
route();
