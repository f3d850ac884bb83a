import assert from "node:assert/strict";
import { test } from "node:test";
import { button, copied, roll, setUp } from "./harness.js";

const { service, open } = await setUp();
const MORALE = "v1/rulesets/clash-of-armor/morale-check";
const input = { morale_level: 7 };
const plain = await service.call(MORALE, { input, dice: [1] });
const signed = await service.call(MORALE, { input, include: ["receipt"] });

async function verdict(page) {
  const heading = await page.locator("#verdict h3, #verdict > .problem").textContent();
  const holds = await page.locator(".levels .holds").evaluateAll((items) => items.map((item) => item.dataset.level));
  return { heading, holds, text: await page.locator("#verdict").textContent() };
}

async function verify(t, text, statuses = []) {
  const page = await open(t, "#verify", { statuses, ready: (page) => page.locator("#pasted").waitFor() });
  await page.locator("#pasted").fill(text);
  await button(page, "Verify").click();
  return verdict(page);
}

for (const [what, text, holds] of [
  ["a record", JSON.stringify(plain, null, 2), ["replay"]],
  ["a signed record", JSON.stringify(signed), ["replay", "receipt"]],
  ["a bare receipt", ` ${signed.receipt}\n`, ["replay", "receipt"]],
  ["a quoted receipt", `"${signed.receipt}"`, ["replay", "receipt"]],
  ["a list", JSON.stringify([plain, plain]), ["replay"]],
  ["a verify request", JSON.stringify({ records: [plain] }), ["replay"]],
  ["a record on each line", `${JSON.stringify(plain)}\r\n${signed.receipt}\n`, ["replay", "receipt"]],
]) {
  test(`${what} is verified`, async (t) => {
    const shown = await verify(t, text);
    assert.deepEqual([shown.heading, shown.holds], ["Valid", holds]);
    assert.match(shown.text, /does not show who chose the dice/);
  });
}

test("a changed record is not valid, and the place is named", async (t) => {
  const forged = { ...plain, outcome: { ...plain.outcome, target: 9 } };
  const { heading, text } = await verify(t, JSON.stringify([plain, forged]));
  assert.equal(heading, "Not valid");
  assert.match(text, /Record 2 is not valid.*\/outcome\/target.*Replay holds for 1 of 2/);
});

test("a record of earlier rules is valid if today's give the same facts, and says so", async (t) => {
  const earlier = { ...plain, ruleset: { ...plain.ruleset, version: "0", digest: `sha256:${"0".repeat(64)}` } };
  const { heading, holds, text } = await verify(t, JSON.stringify([earlier, plain]));
  assert.deepEqual([heading, holds], ["Valid", ["replay"]]);
  assert.match(text, /The rules have changed since 1 record here/);
});

test("the text is sent as it was pasted, so a repeated key is caught", async (t) => {
  const { heading, holds, text } = await verify(t, JSON.stringify(plain).replace("{", '{"dice":[9],'), [400, 422]);
  assert.notEqual(heading, "Valid");
  assert.deepEqual(holds, []);
  assert.match(text, /dice/);
});

test("text that is cut short is refused", async (t) => {
  assert.match((await verify(t, JSON.stringify(plain).slice(0, 90))).heading, /neither JSON nor a receipt/);
});

test("a match's log is whole until a roll is cut from it", async (t) => {
  const players = ["<b>North</b>", "South"];
  const { id, tokens } = await service.call("v1/matches", { ruleset: "clash-of-armor", players });
  for (const turn of [1, 2]) {
    await service.call(MORALE, { input, match: { id, token: tokens.South, turn, nonce: crypto.randomUUID() } });
  }
  const log = await service.call(`v1/matches/${id}/rolls`);
  const whole = await verify(t, JSON.stringify(log));
  assert.deepEqual([whole.heading, whole.holds], ["Valid", ["replay", "match"]]);
  assert.match(whole.text, /The log is whole.*2 rolls by <b>North<\/b>, South.*later rolls may exist/);

  const cut = await verify(t, JSON.stringify({ ...log, rolls: log.rolls.slice(0, 1) }));
  assert.equal(cut.heading, "Not valid");
  assert.match(cut.text, /The log is not whole/);
});

test("a roll on the page is copied and verified, and Play leads back to it", async (t) => {
  const page = await open(t);
  const { record } = await roll(page);
  assert.deepEqual(JSON.parse(await copied(page, "Copy record")), record);
  await button(page, "Verify this roll").click();
  assert.deepEqual((await verdict(page)).holds, ["replay"]);
  await page.getByRole("link", { name: "Play" }).click();
  await page.locator("#record .origin", { hasText: "given seed" }).waitFor();
  assert.equal(await page.locator("#record .summary").textContent(), record.summary);
});
