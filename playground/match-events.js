// Reads a match's server-sent events. `EventSource` would do, but it cannot send an API key.

/** @import { MatchEvent } from "./match-types.js" */
import { address } from "./api.js";
import { currentKey } from "./key.js";

/** The service sends a comment every 15 seconds, so a longer silence is a dead connection. */
const SILENCE_MS = 40_000;

/**
 * @param {string} block
 * @returns {MatchEvent[]} None for a comment.
 */
function eventsOf(block) {
  const field = (/** @type {string} */ name) =>
    block
      .split("\n")
      .find((line) => line.startsWith(`${name}: `))
      ?.slice(name.length + 2);
  const [id, type, data] = ["id", "event", "data"].map(field);
  return id && type && data ? [{ id: Number(id), type, data }] : [];
}

/**
 * Yields the events after `last`, as many at once as have come, until the stream ends or the tab is hidden. A browser
 * allows a site few connections, which a referee's hidden tabs would otherwise use up.
 * @param {string} id
 * @param {number} last
 */
export async function* eventsAfter(id, last) {
  const stop = new AbortController();
  const abort = () => stop.abort();
  let silence = setTimeout(abort, SILENCE_MS);
  document.addEventListener("visibilitychange", () => document.hidden && abort(), { signal: stop.signal });
  try {
    const headers = new Headers({ "last-event-id": String(last) });
    if (currentKey()) headers.set("authorization", `Bearer ${currentKey()}`);
    const response = await fetch(address(`v1/matches/${id}/events`), {
      headers,
      cache: "no-store",
      signal: stop.signal,
    });
    if (!response.ok || !response.body) return;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(silence);
      silence = setTimeout(abort, SILENCE_MS);
      const blocks = (rest + chunk.value).split("\n\n");
      rest = blocks.pop() ?? "";
      yield blocks.flatMap(eventsOf);
    }
  } catch {
    // A stream that breaks has ended too, and the caller resumes it.
  } finally {
    clearTimeout(silence);
    abort();
  }
}
