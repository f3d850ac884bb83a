import assert from "node:assert/strict";
import { test } from "node:test";
import { assertInert, dropTooLarge, HOSTILE, playMatch } from "./fixtures.js";
import { button, copied, roll, setUp, startService } from "./harness.js";

const { service, open } = await setUp();
const MORALE = "v1/rulesets/clash-of-armor/morale-check";
const input = { morale_level: 7 };
const plain = await service.call(MORALE, { input, dice: [1] });
const signed = await service.call(MORALE, { input, include: ["receipt"] });

const match = await playMatch(service, { turns: 30, label: HOSTILE });
await match.turn({ dice: [3] });
await match.note("South", { kind: "dispute", turn: 2, text: HOSTILE });
await match.note("South", { kind: "void", turn: 3 });
await match.note("referee", { kind: "ruling", turn: 2, text: "It stands" });
const log = await service.call(`v1/matches/${match.id}/rolls`);

async function verdict(page) {
  const heading = await page.locator("#verdict h3, #verdict > .problem > strong").textContent();
  const holds = await page.locator(".proofs .holds").evaluateAll((items) => items.map((item) => item.dataset.level));
  const titles = await page.locator(".exhibit h4").allTextContents();
  return { heading, holds, titles, text: await page.locator("#verdict").textContent() };
}

// One page serves most tests, as opening one takes longer than any of them.
const cleanUps = [];
const page = await open({ after: (cleanUp) => cleanUps.push(cleanUp) }, "#verify", {
  statuses: [400, 404, 422, 429],
  ready: (page) => page.locator("#pasted").waitFor(),
});

async function verify(given) {
  await page.locator("#pasted").fill(typeof given === "string" ? given : JSON.stringify(given));
  await button(page, "Verify").click();
  return verdict(page);
}

async function verifyFile(buffer) {
  await page.locator("#pasted").fill("x");
  await page.locator("#verify-file").setInputFiles({ name: "<i>log.json", mimeType: "text/plain", buffer });
  return verdict(page);
}

for (const [what, text, holds] of [
  ["a record", JSON.stringify(plain, null, 2), ["replay"]],
  ["a signed record", JSON.stringify(signed), ["replay", "receipt"]],
  ["a bare receipt", ` ${signed.receipt}\n`, ["replay", "receipt"]],
  ["a quoted receipt", `"${signed.receipt}"`, ["replay", "receipt"]],
  ["a record from a chat", ["```json", JSON.stringify(plain), "```"].join("\n"), ["replay"]],
  ["a list", JSON.stringify([plain, plain]), ["replay"]],
  ["a verify request", JSON.stringify({ records: [plain] }), ["replay"]],
  ["a record on each line", `${JSON.stringify(plain)}\r\n${signed.receipt}\n`, ["replay", "receipt"]],
]) {
  test(`${what} is verified`, async () => {
    const shown = await verify(text);
    assert.deepEqual([shown.heading, shown.holds], ["Valid", holds]);
    assert.match(shown.text, /The replay says: .*does not show who chose the dice/);
  });
}

test("a changed record is not valid, and the place is named", async () => {
  const forged = { ...plain, outcome: { ...plain.outcome, target: 9 } };
  const { heading, text } = await verify(JSON.stringify([plain, forged]));
  assert.equal(heading, "Not valid");
  assert.match(text, /Record 2 is not valid.*\/outcome\/target.*Replay holds for 1 of 2/);
});

test("a record of earlier rules is valid if today's give the same facts, and says so", async () => {
  const earlier = { ...plain, ruleset: { ...plain.ruleset, version: "0", digest: `sha256:${"0".repeat(64)}` } };
  const { heading, holds, text } = await verify(JSON.stringify([earlier, plain]));
  assert.deepEqual([heading, holds], ["Valid", ["replay"]]);
  assert.match(text, /The rules have changed since 1 record here/);
});

test("the text is sent as it was pasted, so a repeated key is caught", async () => {
  const { heading, holds, text } = await verify(JSON.stringify(plain).replace("{", '{"dice":[9],'));
  assert.notEqual(heading, "Valid");
  assert.deepEqual(holds, []);
  assert.match(text, /dice/);
});

test("text that is cut short is refused", async () => {
  assert.match((await verify(JSON.stringify(plain).slice(0, 90))).heading, /neither a record/);
});

test("changed wording is not called valid, and the replay's own is shown", async () => {
  const { summary, ...rest } = plain;
  for (const forged of [
    { ...rest, summary: "9 stands lost" },
    { ...rest, Summary: "9 stands lost" },
    { ...plain, trail: plain.trail.map((step) => ({ ...step, text: "9 stands lost" })) },
  ]) {
    const { heading, text } = await verify(forged);
    assert.equal(heading, "The wording does not match the dice");
    assert.match(text, /in the record: 9 stands lost/);
    assert.equal(await page.locator(".replayed strong").textContent(), summary);
    assert.equal(await page.locator(".trail .text").first().textContent(), plain.trail[0].text);
  }
});

test("changed wording comes first, however far down the list it is", async () => {
  const { titles } = await verify([...Array(60).fill(plain), { ...plain, summary: "Routs" }]);
  assert.deepEqual(titles.slice(0, 2), ["Record 61 has other wording", "Record 1"]);
  await button(page, "Show more (50 left)").click();
  await button(page, "Show more (40 left)").waitFor();
});

test("a replay uses the record's house rules", async () => {
  const { example } = (await service.call("v1/rulesets/conquest-1")).resolutions.clash;
  const { parameters } = await service.call("v1/rulesets/conquest-1");
  const flags = Object.entries(parameters).filter(([, value]) => typeof value === "boolean");
  const house_rules = Object.fromEntries(flags.map(([name, value]) => [name, !value]));
  const request = { input: example.input, seed: "house" };
  const record = await service.call("v1/rulesets/conquest-1/clash", { ...request, house_rules });
  assert.notDeepEqual(record.trail, (await service.call("v1/rulesets/conquest-1/clash", request)).trail);
  const { heading, text } = await verify(record);
  assert.equal(heading, "Valid");
  assert.match(text, /with house rules/);
});

test("wording that could not be replayed is not passed as checked", async () => {
  const json = { code: "rate_limited", title: "Too many requests", detail: "Wait." };
  await page.route("**/v1/batch", (route) => route.fulfill({ status: 429, json }), { times: 1 });
  assert.equal((await verify(plain)).heading, "The dice hold, but the wording was not checked");
});

test("a log shows its id, commitment, real dice, disputes, voids and rulings", async () => {
  const { heading, holds, text } = await verify(log);
  assert.deepEqual([heading, holds], ["Valid", ["replay", "match"]]);
  assert.match(text, /The log is whole.*31 rolls and 3 notes.*later rolls may exist/);
  assert.ok(text.includes(match.id) && text.includes(match.commitment));
  assert.match(text, /Real dice were typed in.*: turn 31\..*1 dispute, 1 void, 1 ruling/);
  assert.match(text, /South disputed turn 2: <img.*ruled on turn 2: It stands.*South declared turn 3 void/);
  await assertInert(page.locator("#verdict"));
  await button(page, "Show 31 rolls").click();
  assert.equal(await page.locator(".replayed strong").first().textContent(), log.rolls[0].summary);
});

test("a match is verified by its id or any of its addresses", async () => {
  for (const text of [
    ` ${match.id.toUpperCase()}\n`,
    `<${service.url}matches/${match.id}>`,
    `${service.url}v1/matches/${match.id}/rolls?after=3`,
  ]) {
    assert.match((await verify(text)).text, /Valid.*31 rolls/);
  }
  const href = await page.getByRole("link", { name: "Open this match's page" }).getAttribute("href");
  assert.equal(href, `${service.url}matches/${match.id}`);
  const unknown = await verify(`https://umpire.example/matches/${"0".repeat(32)}`);
  assert.match(unknown.text, /another service's.*No such match/);
});

test("a file is verified, also as PowerShell saves it", async () => {
  for (const encoding of ["utf8", "utf16le"]) {
    const { heading, text } = await verifyFile(Buffer.from(`\ufeff${JSON.stringify(log, null, 2)}\r\n`, encoding));
    assert.equal(heading, "Valid");
    assert.match(text, /The file <i>log.json/);
  }
});

test("what is past the limits points to the command", async () => {
  assert.match((await verify(Array(1001).fill({}))).text, /too long to check here.*umpire verify/);
  await dropTooLarge(page, "#verify");
  await page.locator("#verdict", { hasText: /large.json.*too long to check here/ }).waitFor();
});

test("an edited turn is the only one listed, and those before it take one line", async () => {
  const rolls = log.rolls.with(24, { ...log.rolls[24], summary: HOSTILE });
  const { heading, titles, text } = await verify({ ...log, rolls });
  assert.deepEqual([heading, titles], ["Not valid", ["Turn 25 is not valid"]]);
  assert.match(
    text,
    /not whole.*Turn 25 is not as it was logged.*in the record: <img.*No fault was found in turns 1–24,/,
  );
  await assertInert(page.locator("#verdict"));
});

test("a log that is cut short, or has nonsense in it, is not whole", async () => {
  const nonsense = [
    null,
    { kind: "dispute", player: { toString: 1 }, turn: {}, text: [] },
    { edited: [{}], after_turn: 1 },
  ];
  for (const changes of [{ rolls: log.rolls.slice(0, 1) }, { rolls: [7, { input: 1, trail: 2 }], notes: nonsense }]) {
    const { heading, text } = await verify({ ...log, ...changes });
    assert.equal(heading, "Not valid");
    assert.match(text, /The log is not whole/);
  }
});

test("another service's log or receipt cannot be checked, which is not to call it broken", async (t) => {
  const other = await startService();
  t.after(() => other.stop());
  const { id } = await playMatch(other, { turns: 2 });
  const foreign = await verify(await other.call(`v1/matches/${id}/rolls`));
  assert.equal(foreign.heading, "Cannot be checked here");
  assert.match(foreign.text, new RegExp(`a key that this service does not have.*Claimed id${id}`));
  assert.doesNotMatch(foreign.text, /not whole|not valid|Nothing to review/);
  const { receipt } = await other.call(MORALE, { input, include: ["receipt"] });
  assert.equal((await verify(receipt)).heading, "Cannot be checked here");
});

test("none of that logged an error or called another host", () => cleanUps[0]());

test("a roll on the page is copied and verified, and Play leads back to it", async (t) => {
  const page = await open(t);
  const { record } = await roll(page);
  assert.deepEqual(JSON.parse(await copied(page, "Copy record")), record);
  await button(page, "Verify this roll").click();
  const { heading, holds } = await verdict(page);
  assert.deepEqual([heading, holds], ["Valid", ["replay"]]);
  await page.getByRole("link", { name: "Play" }).click();
  await page.locator("#record .summary").waitFor();
  assert.equal(await page.locator("#record .summary").textContent(), record.summary);
});
