// A match's page: follows the match, and keeps each part of the page in step with it.

/** @import { Answer } from "./api.js" */
/** @import { Status, Units } from "./match-types.js" */
/** @import { Listing, Problem } from "./types.js" */
import { send } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { download } from "./files.js";
import { Audit } from "./match-audit.js";
import { eventsAfter } from "./match-events.js";
import { drawFeed, keepEvents, lastEvent, notes } from "./match-feed.js";
import { luckView, resultView, termsView, unitsView } from "./match-standing.js";
import { announce, problemBox } from "./messages.js";
import { show, unmarked } from "./names.js";
import { disputesView, resultOf } from "./notes.js";

const REFRESH_PAUSE_MS = 1000;
const LONGEST_WAIT_S = 15;

const id = location.pathname.slice(location.pathname.lastIndexOf("/") + 1);
const path = `v1/matches/${id}`;
const part = (/** @type {string} */ name) => byId(name, HTMLElement);
const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));
const audit = new Audit(id);

/** @type {Status | undefined} */
let status;
/** @type {Listing[] | undefined} */
let listings;
let refreshing = false;

/** @returns {Promise<Problem | undefined>} */
async function loadStanding() {
  /** @type {Answer<Status>} */
  const answer = await send({ path });
  if (!answer.ok) return answer.problem;
  /** @type {[Answer<{units: Units}>, Answer<{rulesets: Listing[]}> | undefined]} */
  const [units, catalogue] = await Promise.all([
    send({ path: `${path}/units` }),
    listings ? undefined : send({ path: "v1/rulesets" }),
  ]);
  if (!units.ok) return units.problem;
  if (catalogue?.ok) listings = catalogue.body.rulesets;
  status = answer.body;
  const { ruleset, label, players } = status;
  document.title = `${unmarked(label ?? players.join(", "))} · Umpire`;
  show(part("terms"), ...termsView(status, listings?.find(({ id }) => id === ruleset.id)?.title ?? ruleset.id));
  show(part("luck"), ...luckView(status));
  show(part("units"), ...unitsView(units.body.units)).hidden = Object.keys(units.body.units).length === 0;
  part("match").hidden = false;
  audit.update(status);
  return undefined;
}

/** A burst of events asks for the standing once, and not once each. */
async function refresh() {
  if (refreshing) return;
  refreshing = true;
  while (status && status.last_event < lastEvent()) {
    const problem = await loadStanding();
    if (problem && isFinal(problem)) break;
    await pause(problem ? (problem.wait ?? 5) * 1000 : REFRESH_PAUSE_MS);
  }
  refreshing = false;
}

function drawEvents() {
  drawFeed();
  const disputes = disputesView(notes, status?.referee ?? false);
  const card = h("div", { class: "card" }, disputes);
  show(part("disputes"), h("h2", {}, "Disputes, voids and rulings"), card).hidden = !disputes;
  const result = resultOf(notes);
  show(part("result"), result && resultView(result));
}

/** @returns {Promise<boolean>} Whether the stream opened. */
async function listen() {
  const known = status?.last_event ?? 0;
  let opened = false;
  for await (const events of eventsAfter(id, lastEvent())) {
    keepEvents(events);
    // What had happened already is drawn once, when all of it has come.
    if (lastEvent() < known || (opened && events.length === 0)) continue;
    opened = true;
    fill(part("trouble"));
    fill(part("live"), "Live");
    drawEvents();
    if (lastEvent() > known) announce(part("feed").firstElementChild?.textContent ?? "");
    refresh();
  }
  return opened;
}

/** @param {Problem} problem */
function isFinal({ code }) {
  return ["unknown_match", "not_found", "unauthorized"].includes(code);
}

/** @param {Problem} problem */
function giveUp(problem) {
  const gone = status
    ? {
        title: "This match is no longer kept",
        detail: "It has expired, or the service lost it. This is how it last stood.",
      }
    : { title: "No such match", detail: "Check that the whole address was copied. If it was, the match has expired." };
  fill(part("trouble"), problemBox(problem.code === "unauthorized" ? problem : { ...problem, ...gone }, follow));
}

async function follow() {
  fill(part("trouble"));
  for (let failures = 0; ; failures += 1) {
    const problem = await loadStanding();
    if (problem && isFinal(problem)) return giveUp(problem);
    if (!problem && (await listen())) failures = 0;
    fill(part("live"), "Not live");
    if (document.hidden) {
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
      continue;
    }
    const lost = status ? "The connection was lost, so there may be newer rolls." : "The match could not be loaded.";
    fill(part("trouble"), h("p", { class: "problem" }, h("strong", {}, lost), " Trying again…"));
    await pause((problem?.wait ?? Math.min(2 ** failures / 2, LONGEST_WAIT_S)) * 1000);
  }
}

async function downloadLog() {
  const log = await send({ path: `${path}/rolls` });
  fill(part("download-fault"), !log.ok && problemBox(log.problem, downloadLog));
  if (log.ok) download(`match-${id}.json`, log.text);
}

part("download").addEventListener("click", downloadLog);
follow();
