// Reads the address, loads what it names, and shows that page.

/** @import { Listing, Problem, Ruleset } from "./types.js" */
/** @import { Answer } from "./api.js" */
import { Latest } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { fromFragment, toFragment } from "./link.js";
import { problemBox } from "./messages.js";
import { leaveTable, openTable } from "./play.js";
import { prose, words } from "./words.js";

const banner = byId("banner", HTMLElement);
const table = byId("table", HTMLElement);
const share = byId("share", HTMLElement);
const rulesetPicker = byId("ruleset", HTMLSelectElement);
const resolutionPicker = byId("resolution", HTMLSelectElement);
const loads = new Latest();

/** @type {Listing[]} */
let listings = [];
/** @type {Map<string, Ruleset>} */
const rulesets = new Map();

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
  const group = (/** @type {string} */ label, /** @type {Listing[]} */ members) =>
    members.length > 0 &&
    h("optgroup", { label }, ...members.map(({ id, title }) => h("option", { value: id }, title)));
  const games = listings.filter(({ resolutions }) => resolutions.filter((name) => name !== "dice").length > 1);
  const singles = listings.filter((listing) => !games.includes(listing));
  fill(rulesetPicker, group("Games", games), group("Charges and other single procedures", singles));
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
  leaveTable();
  fill(banner);
  if (location.hash === "#verify") {
    showPage("verify");
    document.title = "Verify · Umpire";
    byId("verify-title", HTMLElement).focus();
    return;
  }

  // The old form must not be edited while the new one loads.
  table.inert = true;
  share.inert = true;
  if (listings.length === 0) {
    showPage(undefined);
    if (!(await loadListings())) return;
  }
  const link = fromFragment(location.hash);
  const listing = listings.find(({ id }) => id === link.ruleset) ?? listings[0];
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
  fill(byId("summary", HTMLElement), ...prose(summary));
  document.title = `${words(resolution)} · ${listing.id} · Umpire`;
  byId("to-play", HTMLAnchorElement).href = location.hash || toFragment({ ruleset: listing.id, resolution });
  table.inert = false;
  share.inert = false;
  table.hidden = false;
  openTable(ruleset, { ruleset: listing.id, resolution, request, thrown });
}

function pick() {
  const { id, resolutions } = listings.find((listing) => listing.id === rulesetPicker.value) ?? listings[0];
  const resolution = resolutions.find((name) => name === resolutionPicker.value) ?? resolutions[0];
  history.pushState(null, "", toFragment({ ruleset: id, resolution }));
  route();
}

rulesetPicker.addEventListener("change", pick);
resolutionPicker.addEventListener("change", pick);
byId("skip", HTMLElement).addEventListener("click", () => byId("roll", HTMLElement).focus());
// Fired by back and forward, and by a fragment that is typed or followed.
addEventListener("popstate", route);
route();
