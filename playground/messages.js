// What the page tells its reader: problems, notices, and short confirmations.

/** @import { Fault, Notice, Problem } from "./types.js" */
import { button, byId, h } from "./dom.js";
import { placeWords, plain } from "./plain.js";
import { count, prose, words } from "./words.js";

const WORTH_RETRYING = ["unreachable", "unauthorized", "rate_limited", "unavailable", "internal", "wrong_turn"];

/** @param {Fault[]} faults */
function faultList(faults) {
  const item = (/** @type {Fault} */ { pointer, detail }) => {
    // A place in a request has a name on the form. One in a pasted file has only its pointer.
    const place = placeWords(pointer);
    if (place !== undefined) return h("li", {}, place && h("b", {}, `${place}: `), plain(detail));
    return h("li", {}, pointer && h("code", {}, pointer), pointer && " ", ...prose(detail));
  };
  return h("ul", { class: "faults" }, ...faults.map(item));
}

/**
 * @param {Problem} problem
 * @param {() => void} retry
 */
export function problemBox(problem, retry) {
  return h(
    "div",
    { class: "problem" },
    h("strong", {}, problem.title),
    problem.errors?.length ? faultList(problem.errors) : h("p", {}, plain(problem.detail)),
    problem.wait ? h("p", {}, `Wait ${count(problem.wait, "second")}, then try again.`) : null,
    WORTH_RETRYING.includes(problem.code) &&
      button(problem.code === "unauthorized" ? "Enter a key" : "Try again", retry),
  );
}

/** @param {Notice[]} notices */
export function noticeList(notices) {
  const item = (/** @type {Notice} */ { code, detail }) =>
    h("li", {}, h("strong", {}, `${code === "stand_in" ? "Stand-in" : words(code)}. `), plain(detail));
  return notices.length > 0 && h("ul", { class: "notices", "aria-label": "Notices" }, ...notices.map(item));
}

/**
 * Tells a screen reader what a sighted reader sees change.
 * @param {string} text
 */
export function announce(text) {
  byId("spoken", HTMLElement).textContent = text;
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  const element = byId("toast", HTMLElement);
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), 3000);
}
