// The service writes for programmers. This says the same in the form's own words.

import { words } from "./words.js";

const REQUEST_POINTER = /^\/(input|unit|house_rules|label|seed|strict|include|dice|match)(\/|$)/;
/** Quoted text comes first, since it is the caller's and must stay as it is. After a number, the mark is inches. */
const PARTS =
  /(?<!\w)"(?:[^"\\]|\\.)*"|`([^`]*)`|(?<![\w/])(\/(?:input|house_rules)(?:\/[\w~-]+)*)|\b([Ss]end|[Ww]rite|[Gg]ive) `?null`?/g;

/**
 * `/input/defenders/0/engaged_stands` as "Defenders 1 › Engaged stands".
 * @param {string} pointer
 * @returns {string | undefined} Undefined for a place that is not in a request.
 */
export function placeWords(pointer) {
  if (!REQUEST_POINTER.test(pointer)) return undefined;
  const keys = pointer
    .replace(/^\/(input|unit)(?=\/|$)/, "")
    .split("/")
    .slice(1);
  const part = (/** @type {string} */ key, /** @type {number} */ index) =>
    /^\d+$/.test(key)
      ? ` ${Number(key) + 1}`
      : `${index ? " › " : ""}${words(key.replaceAll("~1", "/").replaceAll("~0", "~"))}`;
  return keys.map(part).join("");
}

/** @param {string} text */
export function plain(text) {
  return text.replace(PARTS, (whole, code, pointer, verb) => {
    if (verb) return `${/^[A-Z]/.test(verb) ? "Type" : "type"} a dash`;
    if (pointer) return placeWords(pointer) || "the situation";
    if (code === undefined) return whole;
    if (code === "null") return "a dash";
    return `“${placeWords(code) || (/^[a-z]+(_[a-z0-9]+)+$/.test(code) ? code.replaceAll("_", " ") : code)}”`;
  });
}
