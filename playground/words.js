import { h } from "./dom.js";

/**
 * `stands_lost` as "Stands lost".
 * @param {string} name
 */
export function words(name) {
  const spaced = name.replace(/[_-]/g, " ");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

/**
 * Only what is certain reads as 0% or 100%.
 * @param {number} p
 */
export function percent(p) {
  if (p <= 0) return "0%";
  if (p >= 1 - 1e-9) return "100%";
  if (p < 0.001) return "<0.1%";
  if (p > 0.999) return ">99.9%";
  return `${Number((p * 100).toFixed(1))}%`;
}

/**
 * The chance of one result of several, which is never certain, however near it comes.
 * @param {number} p
 */
export function oneOfSeveral(p) {
  return percent(Math.min(Math.max(p, 0.0001), 0.9999));
}

/** @param {number} number */
export function decimal(number) {
  return String(Number(number.toFixed(2)));
}

/**
 * An outcome's value, or one of a field's choices.
 * @param {unknown} value
 */
export function valueWords(value) {
  if (typeof value === "number") return decimal(value);
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return typeof value === "string" ? words(value) : "None";
}

/**
 * @param {number} number
 * @param {string} one
 * @param {string} many
 */
export function count(number, one, many = `${one}s`) {
  return `${number} ${number === 1 ? one : many}`;
}

/**
 * The service's text, with what it puts between backticks set as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}
