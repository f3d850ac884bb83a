// Takes the two lists, from files or the samples, and has the service read them.

/** @import { Answer } from "./api.js" */
/** @import { Army } from "./armies-types.js" */
/** @import { Child } from "./dom.js" */
import { address, send } from "./api.js";
import { session } from "./armies-session.js";
import { byId, h } from "./dom.js";
import { MOST_BYTES, takeFiles } from "./files.js";
import { problemBox } from "./messages.js";
import { named, show } from "./names.js";
import { count } from "./words.js";

const SIDES = [0, 1];
const SAMPLES = ["sample-caravan.ros", "sample-choir.ros"];
const TOO_LARGE = { code: "too_large", title: "The file is too large", detail: "A list may have up to 4 MiB." };
const NO_SAMPLE = { code: "unreachable", title: "The sample did not load", detail: "Check that you are online." };

/** Counts each side's readings, so that a slow one never replaces a later one. */
const readings = [0, 0];

/**
 * @param {number} side
 * @param {Child} [news]
 */
function describe(side, news) {
  const army = session.armies[side];
  const unread = army?.unread.length ? `, and ${army.unread.length} that could not be read` : "";
  show(
    byId(`about-${side}`, HTMLElement),
    h("h3", {}, army ? named(army.name) : side ? "Their army" : "Your army"),
    h(
      "p",
      { class: "note" },
      army ? `${count(army.points, "point")}, ${count(army.units.length, "unit")}${unread}` : "No list yet",
    ),
    news,
  );
  const any = session.armies.some(Boolean);
  byId("clear", HTMLElement).hidden = !any;
  byId("samples", HTMLElement).hidden = any;
  byId("intro", HTMLElement).hidden = session.armies.every(Boolean);
}

/**
 * @param {Blob | undefined} body
 * @returns {Promise<Answer<Army>>}
 */
async function read(body) {
  if (!body) return { ok: false, problem: NO_SAMPLE };
  return body.size > MOST_BYTES ? { ok: false, problem: TOO_LARGE } : send({ path: "v1/armies", body });
}

/**
 * A file that is refused leaves the list that was there.
 * @param {number} side
 * @param {string} name
 * @param {() => Promise<Blob | undefined>} source
 * @param {() => void} changed
 */
async function load(side, name, source, changed) {
  const reading = ++readings[side];
  describe(side, h("p", { class: "note" }, "Reading ", named(name), "…"));
  const answer = await read(await source());
  if (reading !== readings[side]) return;
  if (!answer.ok) {
    const box = problemBox(answer.problem, () => load(side, name, source, changed));
    box.prepend(h("p", {}, named(name), " was not read."));
    return describe(side, box);
  }
  session.armies[side] = { ...answer.body, name: answer.body.name.trim() || name };
  describe(side);
  changed();
}

/** @param {string} name */
function sample(name) {
  return fetch(address(`playground/${name}`))
    .then((response) => (response.ok ? response.blob() : undefined))
    .catch(() => undefined);
}

/** @param {() => void} changed */
export function takeLists(changed) {
  const take = (/** @type {number} */ first, /** @type {File[]} */ files) => {
    if (files.length > 2) return describe(first, h("p", { class: "problem" }, "Give one list, or two at once."));
    for (const [index, file] of files.entries()) load((first + index) % 2, file.name, async () => file, changed);
  };
  for (const side of SIDES) {
    takeFiles(byId(`list-${side}`, HTMLElement), byId(`file-${side}`, HTMLInputElement), (files) => take(side, files));
    describe(side);
  }
  // A file that misses both boxes would otherwise replace the page. It goes to the first side that is free.
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (event.defaultPrevented || !event.dataTransfer?.files.length) return;
    event.preventDefault();
    const free = session.armies.indexOf(null);
    if (free >= 0) take(free, [...event.dataTransfer.files]);
    else describe(0, h("p", { class: "problem" }, "Drop a file on the list that it is to replace."));
  });
  byId("samples", HTMLElement).addEventListener("click", () => {
    for (const side of SIDES) load(side, SAMPLES[side], () => sample(SAMPLES[side]), changed);
  });
  byId("clear", HTMLElement).addEventListener("click", () => {
    session.armies = [null, null];
    for (const side of SIDES) {
      readings[side] += 1;
      describe(side);
    }
    byId("samples", HTMLElement).focus();
    changed();
  });
}
