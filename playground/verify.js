// The Verify view: takes pasted text, a match's id or address, or a file, and shows its verdict.

/** @import { Child } from "./dom.js" */
/** @import { Examined } from "./evidence.js" */
import { address } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { examine, examineMatch, TOO_LONG } from "./evidence.js";
import { MOST_BYTES, takeFiles, textOf } from "./files.js";
import { problemBox } from "./messages.js";
import { named, show } from "./names.js";
import { verdictView } from "./verdict.js";

/** An id alone, or in any of its match's addresses, with the quotes or the full stop that a chat leaves on it. */
const MATCH = /^["'<]?(?:(\S*\/)matches\/)?([0-9a-f]{32})(?:[/?#]\S*)?["'>.]?$/i;

const pasted = byId("pasted", HTMLTextAreaElement);
const output = byId("verdict", HTMLElement);
let checking = new AbortController();

function cancel() {
  checking.abort();
  checking = new AbortController();
  fill(output);
}

/**
 * @param {(signal: AbortSignal) => Promise<Examined>} examination
 * @param {(examined: Examined) => Child} [caption] Says what was examined, where that is not the text in the box.
 */
async function check(examination, caption) {
  cancel();
  const { signal } = checking;
  fill(output, h("p", { class: "note" }, "Checking…"));
  const examined = await examination(signal);
  const view =
    "problem" in examined
      ? problemBox(examined.problem, () => check(examination, caption))
      : await verdictView(examined.findings, { beside: false });
  if (!signal.aborted) show(output, caption?.(examined), view);
}

function checkPasted() {
  const text = pasted.value.trim();
  const [, site, written] = MATCH.exec(text) ?? [];
  if (!written) return check((signal) => examine(text, signal));
  const id = written.toLowerCase();
  const caption = (/** @type {Examined} */ examined) => {
    if ("findings" in examined || examined === TOO_LONG) {
      return h("p", {}, h("a", { href: address(`matches/${id}`).href }, "Open this match's page"));
    }
    const elsewhere = site?.includes("//") && !site.startsWith(address("").href);
    return (
      elsewhere && h("p", {}, "That address may be another service's. Only this one's matches are looked up here.")
    );
  };
  return check((signal) => examineMatch(id, signal), caption);
}

/** @param {File[]} files */
function checkFile([file, ...others]) {
  const examination = async (/** @type {AbortSignal} */ signal) =>
    file.size > MOST_BYTES ? TOO_LONG : examine((await textOf(file)) ?? "", signal);
  const rest = others.length > 0 && ". Files are checked one at a time, so the others were not.";
  check(examination, () => h("p", {}, "The file ", h("strong", {}, named(file.name)), rest));
}

/** @param {string} text */
export function verifyText(text) {
  pasted.value = text;
  checkPasted();
}

byId("verify-form", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  checkPasted();
});
takeFiles(byId("verify", HTMLElement), byId("verify-file", HTMLInputElement), checkFile);
// A verdict must not stand beside text that it is not about.
pasted.addEventListener("input", cancel);
