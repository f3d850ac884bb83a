// What the tests of Armies, the match page and Verify share: matches, hostile text and files.

import assert from "node:assert/strict";

/** Markup, then a mark that ends an isolate and one that reverses all after it. */
export const HOSTILE = "<img src=x onerror=alert(1)>\u2069\u202eevil";

export async function assertInert(scope) {
  assert.equal(await scope.locator("img").count(), 0);
  const markup = await scope.innerHTML();
  assert.match(markup, /&lt;img src=x/);
  assert.doesNotMatch(markup, /\p{Bidi_Control}/u);
}

/** The file is made in the page, as sending it there is slow. */
export async function dropTooLarge(page, zone) {
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(4 * 1024 * 1024 + 1)], "large.json"));
    return transfer;
  });
  await page.locator(zone).dispatchEvent("drop", { dataTransfer });
}

/** Opens a refereed match, in which the first player rolls. */
export async function playMatch(service, { turns = 0, ...terms } = {}) {
  const call = async (path, body) => {
    const answer = await service.call(path, body);
    assert.equal(answer.code, undefined, answer.detail);
    return answer;
  };
  const opening = { ruleset: "clash-of-armor", players: ["North", "South"], referee: true, ...terms };
  const opened = await call("v1/matches", opening);
  const tokens = { ...opened.tokens, referee: opened.referee_token };
  const post = (route, speaker, body) => call(`v1/matches/${opened.id}/${route}`, { token: tokens[speaker], ...body });
  let taken = 0;
  const turn = ({ resolution = "morale-check", input = { morale_level: 7 }, ...rest } = {}) => {
    const match = { id: opened.id, token: tokens[opened.players[0]], turn: ++taken, nonce: crypto.randomUUID() };
    return call(`v1/rulesets/${opening.ruleset}/${resolution}`, { input, match, ...rest });
  };
  while (taken < turns) await turn();
  return { ...opened, turn, post, note: (speaker, body) => post("notes", speaker, body) };
}
