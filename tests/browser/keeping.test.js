// A player's work outlasts a change of resolution, of edition and of page, and carries on into the next roll.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, copied, field, link, requestOf, roll, rolling, settled, setUp } from "./harness.js";

const { service, open } = await setUp();
const REGIMENT = { stands: 4, march: 5, clash: 3, attacks: 4, wounds: 4, resolve: 3, defence: 2 };
const attacker = { ...REGIMENT, name: "Raiders" };
const defender = { ...REGIMENT, name: "Wall", stands: 9 };
const FIGHT = { input: { attacker, defender, facing: "flank" } };

async function pick(page, list, value) {
  await page.locator(`#${list}`).selectOption(value);
  await settled(page);
  return (await requestOf(page)).input;
}

test("units outlast a change of edition, of resolution and of game", async (t) => {
  const page = await open(t, link("conquest-2026/clash", { ...FIGHT, label: "Ford" }), { statuses: [422] });
  await pick(page, "ruleset", "conquest-2025");
  assert.deepEqual(await requestOf(page), { ...FIGHT, label: "Ford" });
  const engagement = await pick(page, "resolution", "engagement");
  assert.deepEqual([engagement.attacker, engagement.defender, engagement.facing], [attacker, defender, "flank"]);
  assert.deepEqual((await pick(page, "resolution", "charge-test")).charger, attacker);
  assert.match(await page.locator("#carried").textContent(), /were kept.*Left out: Facing/);
  await field(page, "/input/charger/march").fill("7");
  assert.deepEqual((await pick(page, "resolution", "hits")).defender, defender);
  await pick(page, "ruleset", "old-world");
  assert.match(await page.locator("#carried").textContent(), /This is an example/);

  // A Warhammer morale check has its unit's fields among its own.
  await pick(page, "resolution", "clash");
  await field(page, "/input/attacker/leadership").fill("9");
  assert.equal((await pick(page, "resolution", "morale-check")).leadership, 9);
  await field(page, "/input/leadership").fill("5");
  const { attacker: back } = await pick(page, "resolution", "clash");
  assert.deepEqual([back.leadership, back.models, back.lost_by], [5, 15, undefined]);

  const clash = await pick(page, "ruleset", "conquest-2026");
  assert.deepEqual([clash.attacker, clash.defender], [{ ...attacker, march: 7 }, defender]);
});

test("Back undoes one field's edit at a time", async (t) => {
  const page = await open(t, link("conquest-2026/clash", FIGHT));
  await field(page, "/input/attacker/attacks").pressSequentially("1");
  await field(page, "/input/attacker/attacks").fill("12");
  await field(page, "/input/attacker/clash").fill("1");
  await field(page, "/input/defender/defence").fill("5");
  await settled(page);
  for (const expected of [
    [12, 1, 2],
    [12, 3, 2],
    [4, 3, 2],
  ]) {
    await page.goBack();
    await settled(page);
    const { input } = await requestOf(page);
    assert.deepEqual([input.attacker.attacks, input.attacker.clash, input.defender.defence], expected);
  }
});

test("one control carries on with the units as they now stand", async (t) => {
  const page = await open(t, link("conquest-2026/clash", { ...FIGHT, seed: "ford" }));
  const { outcome } = (await roll(page)).record;
  assert.ok(outcome.total_wounds > 0);
  await button(page, "Strike back").click();
  await settled(page);
  const { sent } = await roll(page);
  assert.deepEqual([sent.input.attacker, sent.input.defender], [outcome.defender_after, outcome.attacker_after]);
  assert.equal(sent.seed, undefined);

  const { example } = (await service.call("v1/rulesets/old-world")).resolutions.clash;
  await rolling(page, () => page.goto(service.url + link("old-world/clash", example, "&seed=a")));
  await button(page, "Follow up").click();
  await settled(page);
  assert.equal(await page.locator("#resolution").inputValue(), "pursuit");
  assert.equal((await roll(page)).record.resolution, "pursuit");
});

test("a random, signed roll is the same record after Verify, Back and a reload", async (t) => {
  const page = await open(t, link("conquest-2026/clash", { ...FIGHT, include: ["receipt"] }));
  const { record } = await roll(page);
  const assertSame = async () => {
    assert.match(await page.locator("#record .origin").textContent(), /fresh seed.*Signed/);
    assert.deepEqual(JSON.parse(await copied(page, "Copy record")), record);
  };
  const [verdict] = await Promise.all([page.waitForResponse("**/v1/verify"), button(page, "Verify this roll").click()]);
  assert.equal((await verdict.json()).valid, true);
  await page.locator("#to-play").click();
  await assertSame();
  await page.goBack();
  await page.goBack();
  await assertSame();
  await page.reload();
  await assertSame();
});

test("with a ticket, every roll is a turn of the match, and the ticket outlasts Verify and Back", async (t) => {
  const units = { North: [attacker], South: [defender] };
  const { id, tokens } = await service.call("v1/matches", {
    ruleset: "conquest-2026",
    players: ["North", "South"],
    units,
  });
  const page = await open(t, "#conquest-2026/clash", { statuses: [409, 422] });
  const match = { id, token: tokens.North, turn: 1, nonce: "first" };
  const input = { attacker: "@raiders", defender: "@wall" };
  await page.getByText("JSON and curl").click();
  await page.locator("#json").fill(JSON.stringify({ input, match }));
  await settled(page);
  assert.match(await page.locator(".lead").textContent(), /Defender brokenWall/);
  await page.locator("#to-verify").click();
  await page.locator("#to-play").click();
  const first = await roll(page);
  assert.deepEqual(first.sent, { input, match });

  await button(page, "Strike back (South)").click();
  await settled(page);
  assert.equal(await field(page, "/input/attacker/unit").inputValue(), "@Wall");
  await page.goBack();
  assert.match(await page.locator("#record .origin").textContent(), /turn 1 of the match/);
  assert.match(await page.locator("#ticket").textContent(), /next roll is turn 2/);
  const shared = await open(t, new URL(await copied(page, "Copy link")).hash);
  assert.equal(await shared.locator("#record .summary").textContent(), first.record.summary);

  // The other player takes turn 2.
  await service.call("v1/rulesets/conquest-2026/dice", {
    input: { roll: "d6" },
    match: { ...match, token: tokens.South, turn: 2 },
  });
  await pick(page, "resolution", "resolve-test");
  await roll(page);
  assert.match(await page.locator("#record").textContent(), /Nothing was rolled.*turn 3/);
  await rolling(page, () => button(page, "Use real dice").click());
  await button(page, "Face 2").click();
  const { sent } = await rolling(page, () => button(page, "Add dice").click());
  assert.notEqual(sent.match.nonce, "first");
  assert.match(await page.locator("#record .origin").textContent(), /turn 3 of the match, by North, with real dice/);
  assert.equal(await button(page, "Undo the last die").count(), 0);
  const { rolls } = await service.call(`v1/matches/${id}/rolls`);
  assert.deepEqual([rolls.length, rolls[2].dice], [3, [2]]);
  assert.ok(!page.url().includes(tokens.North));
});
