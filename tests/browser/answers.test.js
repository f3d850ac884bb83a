// What the page leads with, what it compares, and how it shows a mistake.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, field, group, link, PHONE, requestOf, roll, settled, setUp } from "./harness.js";

const { service, open } = await setUp();
const attacker = { name: "Raiders", stands: 3, clash: 3, attacks: 4, special_rules: ["Cleave 2"] };
const defender = { name: "Wall", stands: 3, wounds: 4, resolve: 3, defence: 3 };
const fight = (changes) => link("conquest-2026/clash", { input: { attacker: { ...attacker, ...changes }, defender } });

const percent = (p) => `${Number((p * 100).toFixed(1))}%`;
const oddsOf = async (route, request) => (await service.call(`v1/rulesets/${route}/odds`, request)).odds;
const figure = (page, name) => page.locator(`.lead [data-field="${name}"]`).locator("dt, dd").allTextContents();

async function go(page, fragment) {
  await page.goto(service.url + fragment);
  await settled(page);
}

test("a phone opens on a current edition, names each ruleset apart, and shows the usual fields", async (t) => {
  const page = await open(t, "", PHONE);
  assert.equal(await page.locator("#ruleset").inputValue(), "conquest-2026");
  const editions = await page.locator('optgroup[label="Conquest"] option').allTextContents();
  assert.deepEqual(editions, ["Conquest: 2026 rules", "Conquest: second edition", "Conquest: first edition"]);
  const starts = (await page.locator("#ruleset option").allTextContents()).map((title) => title.slice(0, 32));
  assert.equal(new Set(starts).size, starts.length);
  assert.equal(await page.getByRole("link", { name: "Armies" }).getAttribute("href"), "armies");

  await go(page, "#old-world/clash");
  for (const name of ["troop_type", "equipment"]) assert.ok(await field(page, `/input/attacker/${name}`).isVisible());
  assert.ok(await button(group(page, "Attacker"), "Add split profile").isVisible());
});

test("the odds lead with figures that say whose they are, even when they are certain", async (t) => {
  const page = await open(t, fight({ stands: 1, attacks: 1 }), PHONE);
  assert.deepEqual(await figure(page, "broken"), ["Defender brokenWall", "0%"]);
  assert.equal(await page.locator("#headline").innerText(), "Defender broken: 0%");

  await go(page, "#old-world/clash");
  const round = await oddsOf("old-world/clash", await requestOf(page));
  assert.equal(await page.locator("#headline").innerText(), `Defender breaks: ${percent(round.defender_breaks.mean)}`);
  assert.deepEqual(await figure(page, "attacker_breaks"), ["Attacker breaks", percent(round.attacker_breaks.mean)]);
  assert.match(await page.locator('.chart[data-field="result"]').textContent(), /What becomes of the loser/);

  await go(page, "#conquest-2026/engagement");
  const events = Object.fromEntries([1, 2, 3].map((round) => [`r${round}`, `broken_in_round <= ${round}`]));
  const answer = await service.call("v1/rulesets/conquest-2026/engagement/odds", {
    ...(await requestOf(page)),
    events,
  });
  const totals = Object.values(answer.events).map((p, index) => `${index + 1}: ${percent(p)}`);
  assert.deepEqual(await figure(page, "broken_in_round"), ["Defender broken by round", ...totals]);
});

test("a pinned result stands beside one with a rule switched off", async (t) => {
  const page = await open(t, fight());
  await button(page, "Pin to compare").click();
  await page.getByLabel("Apply Cleave 2").uncheck();
  await settled(page);
  const bare = { input: { attacker: { ...attacker, special_rules: [] }, defender } };
  const [before, now] = await Promise.all(
    [{ input: { attacker, defender } }, bare].map(
      async (request) => (await oddsOf("conquest-2026/clash", request)).broken.mean,
    ),
  );
  const cells = await page.locator(".comparison tbody tr").first().locator("th, td").allTextContents();
  const change = `−${Number(((before - now) * 100).toFixed(1))}%`;
  assert.deepEqual(cells, ["Defender broken", percent(before), percent(now), change]);
  assert.deepEqual(await page.locator(".comparison li").allTextContents(), [
    "Attacker › Special rules: without Cleave 2",
  ]);
  assert.deepEqual((await roll(page)).sent, bare);

  const html = '<b id="injected">Wall</b>';
  await field(page, "/input/defender/name").fill(html);
  await settled(page);
  assert.equal(await page.locator(".lead .who").first().textContent(), html);
  assert.equal(await page.locator("#injected").count(), 0);
  await button(page, "Go back to it").click();
  await settled(page);
  assert.ok(await page.getByLabel("Apply Cleave 2").isChecked());
  await button(page, "Unpin").click();
  assert.equal(await page.locator(".comparison").count(), 0);

  await page.goBack();
  await page.reload();
  await page.getByLabel("Apply Cleave 2").check();
  assert.deepEqual((await requestOf(page)).input.attacker, attacker);
});

test("mistakes are marked where they were made, in the form's words", async (t) => {
  const page = await open(t, fight({ attacks: 999, points: 2000 }), { statuses: [422] });
  const marked = () =>
    page.locator(".field:has([aria-invalid])").evaluateAll((all) => all.map((one) => one.dataset.pointer));
  assert.deepEqual(await marked(), ["/input/attacker/attacks"]);
  assert.match(await page.locator("#odds").textContent(), /^Too many dice.*2997 dice for the attacker/);

  // A good line is read while another field is bad, and though it lacks the Attacks.
  await field(page, "/input/defender/defence").fill("x");
  const unit = group(page, "Attacker");
  await button(unit, "Paste a line").click();
  await unit.getByLabel("in one line").fill("2 stands C2, Cleeve 2, Moonwalk");
  await button(unit, "Fill in").click();
  await unit.getByLabel("in one line").waitFor({ state: "hidden" });
  const read = { name: "Raiders", stands: 2, clash: 2, special_rules: ["Cleeve 2", "Moonwalk"] };
  assert.deepEqual((await requestOf(page)).input.attacker, read);
  await field(page, "/input/defender/defence").fill("3");
  await settled(page);
  assert.deepEqual(await marked(), ["/input/attacker/attacks"]);
  assert.match(await page.locator("#odds").textContent(), /Attacker › Attacks: This procedure reads “attacks”/);
  assert.equal(await page.locator(".unknown").count(), 2);

  await field(page, "/input/attacker/attacks").fill("4");
  await field(page, "/input/defender/resolve").fill("0");
  await settled(page);
  assert.match(await page.locator("#odds").textContent(), /Resolve 0 in Defender .* type a dash\./);
  await button(page, "Use Cleave 2").click();
  await settled(page);
  assert.deepEqual((await requestOf(page)).input.attacker.special_rules, ["Cleave 2", "Moonwalk"]);
  assert.equal(await page.locator(".unknown").textContent(), "×Not known");

  await go(page, "#old-world/clash");
  const rules = field(page, "/input/attacker/special_rules");
  await rules.focus();
  const offered = await rules.evaluate((input) => [...input.list.options].map((option) => option.value));
  assert.deepEqual(
    offered.filter((name) => name.startsWith("Ward Save")),
    ["Ward Save (5+)"],
  );

  // A part of a unit has a line of its own.
  const shooter = group(page, "Attacker");
  await shooter.getByText("more fields").click();
  await button(shooter, "Add missile weapon").click();
  const bow = group(page, "Missile weapon");
  await button(bow, "Paste a line").click();
  await bow.getByLabel("in one line").fill("Longbows");
  await button(bow, "Fill in").click();
  await bow.getByLabel("in one line").waitFor({ state: "hidden" });
  assert.deepEqual((await requestOf(page)).input.attacker.missile_weapon, { name: "Longbows" });
});

test("arrow keys only look through a closed list", async (t) => {
  const page = await open(t, fight());
  await page.locator(".card", { hasText: "This roll" }).getByText("more fields").click();
  const list = field(page, "/include");
  await list.press("ArrowDown");
  await list.press("ArrowDown");
  assert.equal((await requestOf(page)).include, undefined);
  await list.press("Enter");
  assert.deepEqual((await requestOf(page)).include, ["luck"]);
});
