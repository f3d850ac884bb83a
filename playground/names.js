// Keeps other people's text from turning round the words beside it.

/** @import { Child } from "./dom.js" */
import { fill, h } from "./dom.js";

/**
 * A `bdi` is not enough for these marks, as one of them ends it early.
 * @param {string} text
 */
export function unmarked(text) {
  return text.replace(/\p{Bidi_Control}/gu, "");
}

/**
 * A name or a remark. In a forged log it may be any value.
 * @param {unknown} value
 */
export function named(value) {
  return h("bdi", {}, typeof value === "string" ? value : JSON.stringify(value));
}

/** @param {unknown[]} values */
export function namedList(values) {
  return values.flatMap((value, index) => [index > 0 && ", ", named(value)]);
}

/**
 * As `fill`, without direction marks, which the service's own sentences may quote.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function show(element, ...children) {
  fill(element, ...children);
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) text.nodeValue = unmarked(text.nodeValue ?? "");
  return element;
}
