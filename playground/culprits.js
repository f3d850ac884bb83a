// Finds the fields behind a pool of dice that is too large. The service knows only the step and the side.

/** @import { JsonObject, Path, Problem, Resolution } from "./types.js" */
import { OFF } from "./api.js";
import { pointer } from "./json.js";
import { words } from "./words.js";

/** The fields of any unit that no die depends on. */
const NO_DICE = ["name", "meta", "points"];

/**
 * Each value, with the largest number in it: "Impact (500)" has one too.
 * @param {unknown} value
 * @param {Path} path
 * @returns {{path: Path, size: number}[]}
 */
function sizes(value, path) {
  if (typeof value === "object" && value !== null) {
    return Object.entries(value).flatMap(([key, part]) => (NO_DICE.includes(key) ? [] : sizes(part, [...path, key])));
  }
  const numbers = String(value).startsWith(OFF) ? [] : (String(value).match(/\d+/g) ?? []);
  return [{ path, size: Math.max(0, ...numbers.map(Number)) }];
}

/**
 * A problem of a pool, as mistakes at fields.
 * @param {Problem} problem
 * @param {JsonObject} request
 * @param {Resolution} resolution
 * @param {string} [edited] The pointer of the edit that brought the problem.
 * @returns {Problem}
 */
export function atCulprits(problem, request, resolution, edited) {
  if (!problem.pool) return problem;
  const { step, side, count, most } = problem.pool;
  const unit = resolution.sides.find(({ name }) => name === side)?.unit;
  const all = sizes(request.input, ["input"]).sort((a, b) => b.size - a.size);
  const own = all.find(({ path }) => path[1] === unit);
  // A side's saves are as many as its enemy's hits, so a far larger number elsewhere is the likelier cause.
  const largest = own && own.size * 10 > all[0].size ? own : all[0];
  const pointers = new Set([
    largest ? pointer(largest.path) : "/input",
    ...(edited?.startsWith("/input/") ? [edited] : []),
  ]);
  const detail = `This makes ${count} dice for the ${words(side).toLowerCase()} (${words(step).toLowerCase()}), and at most ${most} can be rolled at once. Check the number, or split the roll.`;
  return { ...problem, title: "Too many dice", detail, errors: [...pointers].map((pointer) => ({ pointer, detail })) };
}
