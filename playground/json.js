/** @import { JsonObject, Path } from "./types.js" */

/**
 * @param {unknown} value
 * @returns {value is JsonObject}
 */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * @param {string} text
 * @returns {unknown} Undefined if the text is not JSON.
 */
export function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * @param {unknown} a
 * @param {unknown} b
 */
export function same(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}

/**
 * @param {unknown} root
 * @param {Path} path
 * @returns {unknown}
 */
export function getAt(root, path) {
  return path.reduce((value, key) => {
    const found = typeof value === "object" && value !== null && Object.hasOwn(value, key);
    return found ? /** @type {JsonObject} */ (value)[key] : undefined;
  }, root);
}

/**
 * A copy of `root` with `value` at `path`. Undefined removes a key or an item.
 * @param {unknown} root
 * @param {Path} path
 * @param {unknown} value
 * @returns {unknown}
 */
export function withAt(root, path, value) {
  if (path.length === 0) return value;
  const [key, ...rest] = path;
  const child = withAt(getAt(root, [key]), rest, value);
  if (Array.isArray(root)) return root.toSpliced(Number(key), 1, ...(child === undefined ? [] : [child]));
  const object = isObject(root) ? root : {};
  return child === undefined ? without(object, key) : { ...object, [key]: child };
}

/**
 * @param {JsonObject} object
 * @param {string[]} keys
 * @returns {JsonObject}
 */
export function without(object, ...keys) {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

/** @param {Path} path */
export function pointer(path) {
  return path.map((key) => `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}
