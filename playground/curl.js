/** @import { Call } from "./api.js" */
import { currentKey } from "./key.js";

/**
 * A POSIX shell reads nothing between single quotes but the closing quote.
 * @param {string} text
 */
function quoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** @param {Required<Call>} call */
export function curl({ path, body }) {
  const url = new URL(path, location.href);
  // The URL's own text could hold a proxy's user name and password.
  const lines = [`curl -s ${quoted(url.origin + url.pathname)}`, "-H 'Content-Type: application/json'"];
  if (currentKey()) lines.push('-H "Authorization: Bearer $UMPIRE_KEY"');
  return [...lines, `-d ${quoted(body)}`].join(" \\\n  ");
}
