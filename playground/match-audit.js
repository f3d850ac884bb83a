// The match page's audit. It is made once, again when the match closes, and otherwise when the reader asks.

import { byId, fill, h } from "./dom.js";
import { examineMatch } from "./evidence.js";
import { problemBox } from "./messages.js";
import { show } from "./names.js";
import { verdictView } from "./verdict.js";
import { count } from "./words.js";

const output = byId("verdict", HTMLElement);
const stale = byId("stale", HTMLElement);

export class Audit {
  #id;
  /** How many events the verdict covers, if there is one. */
  #covered = Number.POSITIVE_INFINITY;
  #latest = 0;
  #runs = 0;
  /** @type {boolean | undefined} */
  #closed;

  /** @param {string} id */
  constructor(id) {
    this.#id = id;
    byId("again", HTMLElement).addEventListener("click", () => this.#run());
  }

  /** @param {import("./match-types.js").Status} status */
  update({ closed, last_event }) {
    this.#latest = last_event;
    if (closed !== this.#closed) this.#run();
    this.#closed = closed;
    this.#sayIfStale();
  }

  #sayIfStale() {
    const since = this.#latest - this.#covered;
    stale.hidden = since <= 0;
    if (since > 0)
      fill(byId("since", HTMLElement), `This audit does not cover the last ${count(since, "entry", "entries")}.`);
  }

  async #run() {
    const run = ++this.#runs;
    this.#covered = Number.POSITIVE_INFINITY;
    this.#sayIfStale();
    fill(output, h("p", { class: "note" }, "Checking…"));
    const examined = await examineMatch(this.#id);
    const view =
      "problem" in examined
        ? problemBox(examined.problem, () => this.#run())
        : await verdictView(examined.findings, { beside: true });
    if (run !== this.#runs) return;
    show(output, view);
    if ("findings" in examined) this.#covered = examined.findings.exhibits.length + examined.findings.notes.length;
    this.#sayIfStale();
  }
}
