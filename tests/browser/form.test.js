import assert from "node:assert/strict";
import { test } from "node:test";
import { button, CLASH, field, group, link, requestOf, roll, settled, setUp } from "./harness.js";

const { service, open } = await setUp();

const meanShown = (page, name) => page.locator(`.chart[data-field="${name}"] .mean b`).textContent();

async function assertOddsMatchForm(page) {
  await settled(page);
  const { odds } = await service.call("v1/rulesets/conquest-1/clash/odds", await requestOf(page));
  assert.equal(Number(await meanShown(page, "hits")), Number(odds.hits.mean.toFixed(2)));
}

test("the odds follow a change, which clears the roll", async (t) => {
  const page = await open(t, CLASH);
  await roll(page);
  assert.equal(await meanShown(page, "hits"), "8");
  await field(page, "/input/attacker/clash").fill("3");
  await settled(page);
  assert.equal(await meanShown(page, "hits"), "10.67");
  assert.equal(await page.locator(".rolled, .trail").count(), 0);
});

test("a burst of typing asks for the odds once", async (t) => {
  const page = await open(t, CLASH);
  const asked = [];
  page.on("request", (request) => {
    if (request.url().endsWith("/odds")) asked.push(request.postDataJSON().input.attacker.attacks);
  });
  await field(page, "/input/attacker/attacks").evaluate((input) => {
    for (const value of ["4", "3", "2"]) {
      input.value = value;
      input.dispatchEvent(new Event("input"));
    }
  });
  await settled(page);
  assert.deepEqual(asked, [2]);
});

test("a slow answer is dropped once the form has changed again", async (t) => {
  const page = await open(t, CLASH);
  const held = new Promise((resolve) => page.route("**/odds", resolve, { times: 1 }));
  await field(page, "/input/attacker/clash").fill("1");
  const slow = await held;
  const dropped = page.waitForEvent("requestfailed", (request) => request === slow.request());
  await field(page, "/input/attacker/clash").fill("3");
  await settled(page);
  await slow.continue();
  await dropped;
  assert.equal(await meanShown(page, "hits"), "10.67");
});

test("an error stands at its field, which is unfolded if need be", async (t) => {
  const input = { regiment: { stands: 3, wounds: 1 }, wounds_suffered: 3 };
  const page = await open(t, link("conquest-1/morale-check", { input }), { statuses: [422] });
  const resolve = field(page, "/input/regiment/resolve");
  assert.ok(await resolve.isVisible());
  const message = page.locator(`#${await resolve.getAttribute("aria-errormessage")}`);
  assert.match(await message.textContent(), /Give it a value/);

  await resolve.fill("-");
  await settled(page);
  assert.equal((await requestOf(page)).input.regiment.resolve, null);
  assert.equal(await page.locator("#form .fault, #form [aria-invalid]").count(), 0);
});

test("special rules are suggested, added, changed and removed, and an unknown one gets a notice", async (t) => {
  const page = await open(t, CLASH);
  const adder = field(page, "/input/attacker/special_rules");
  await adder.focus();
  const suggestions = await adder.evaluate((input) => [...input.list.options].map((option) => option.value));
  assert.ok(suggestions.includes("Leader") && suggestions.includes("Cleave (1)"));
  await adder.fill("Moonwalk");
  await adder.press("Enter");
  await group(page, "Attacker").getByLabel("Special rules 2").fill("Cleave 3");
  await button(page, "Remove Leader").click();
  await assertOddsMatchForm(page);
  assert.deepEqual((await requestOf(page)).input.attacker.special_rules, ["Cleave 3", "Moonwalk"]);
  assert.match(await page.locator("#odds .notices").first().textContent(), /Unknown rule.*Moonwalk/);
});

test("a list gains and loses objects", async (t) => {
  const page = await open(t, "#clash-of-armor/clash");
  await button(page, "Add defender").click();
  await field(page, "/input/defenders/2/type").selectOption("engineer");
  await button(page, "Remove Defender 1").click();
  const { sent } = await roll(page);
  assert.deepEqual(sent.input.defenders, [{ type: "machine_gun" }, { type: "engineer" }]);
});

test("an optional object is added and removed, and a free object is typed as JSON", async (t) => {
  const page = await open(t, CLASH, { statuses: [422] });
  await page.locator(".card", { hasText: "Circumstances" }).getByText("more fields").click();
  await button(page, "Add contact").click();
  await field(page, "/input/contact/attacker_frontage").fill("3");
  assert.deepEqual((await requestOf(page)).input.contact, { attacker_frontage: 3 });
  await button(page, "Remove Contact").click();
  await group(page, "Attacker").getByText("more fields").click();
  await field(page, "/input/attacker/meta").fill('{"list": 7}');
  const { sent, record } = await roll(page);
  assert.equal(sent.input.contact, undefined);
  assert.deepEqual(record.input.attacker.meta, { list: 7 });
});

test("house rules are a patch of only what was changed", async (t) => {
  const page = await open(t, CLASH);
  await page.getByText("House rules", { exact: true }).click();
  await field(page, "/house_rules/models_per_infantry_stand").fill("2");
  await assertOddsMatchForm(page);
  assert.equal(await meanShown(page, "hits"), "5");
  assert.deepEqual((await requestOf(page)).house_rules, { models_per_infantry_stand: 2 });
  await field(page, "/house_rules/models_per_infantry_stand").fill("");
  assert.equal((await requestOf(page)).house_rules, undefined);
});

test("the JSON can be edited, and broken JSON changes nothing", async (t) => {
  const page = await open(t, CLASH);
  const request = await requestOf(page);
  request.input.attacker.attacks = 2;
  await page.getByText("JSON and curl").click();
  await page.locator("#json").fill(JSON.stringify(request));
  await assertOddsMatchForm(page);
  assert.equal(await field(page, "/input/attacker/attacks").inputValue(), "2");

  await page.locator("#json").fill("{");
  assert.match(await page.locator("#json-fault").textContent(), /not a JSON object/);
  assert.deepEqual((await roll(page)).sent, request);
});

test("a pasted line fills a regiment, and leaves no default that would go stale", async (t) => {
  const page = await open(t, CLASH, { statuses: [422] });
  const attacker = group(page, "Attacker");
  await button(attacker, "Paste a line").click();
  const line = attacker.getByLabel("in one line");
  await line.fill("3 stands C99");
  await line.press("Enter");
  await attacker.locator(".line-fault", { hasText: "99" }).waitFor();

  await line.fill("3 stands C3 A5 W4 R3 D3, Cleave 2, Shield");
  await line.press("Enter");
  await line.waitFor({ state: "hidden" });
  const { special_rules, ...profile } = (await requestOf(page)).input.attacker;
  assert.deepEqual(profile, { stands: 3, clash: 3, attacks: 5, wounds: 4, resolve: 3, defence: 3 });
  assert.match(special_rules.join(), /^Cleave \(?2\)?,Shield$/);
  assert.equal(await field(page, "/input/attacker/attacks").inputValue(), "5");
  await assertOddsMatchForm(page);
});

test("odds that are too much work are estimated, and say so", async (t) => {
  const page = await open(t, link("conquest-1/dice", { input: { roll: "1000d100" } }));
  assert.equal(await page.locator("#odds-title").textContent(), "Estimated odds");
  assert.match(await page.locator(".estimate").textContent(), /estimated from \d+ rolls/);
  assert.match(await page.locator("#headline").textContent(), /≈/);
});

test("a busy service's wait is shown, and the odds can be asked for again", async (t) => {
  const page = await open(t, CLASH, { statuses: [429] });
  const json = { code: "rate_limited", title: "Too many requests", detail: "Slow down.", errors: [] };
  await page.route("**/odds", (route) => route.fulfill({ status: 429, headers: { "retry-after": "7" }, json }), {
    times: 1,
  });
  await field(page, "/input/attacker/clash").fill("3");
  await settled(page);
  assert.match(await page.locator("#odds").textContent(), /Wait 7 seconds/);
  await button(page, "Try again").click();
  await assertOddsMatchForm(page);
});

test("HTML in a label, a unit's name, a rule or a key stays text", async (t) => {
  const html = '<img src="x" onerror="window.ran = true"><b id="injected">bold</b>';
  const page = await open(t, "#confrontation-3/clash", { statuses: [422] });
  const assertInert = async () => {
    assert.equal(await page.locator("main img, #injected").count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
  };
  await field(page, "/label").fill(html);
  await field(page, "/input/attackers/0/name").fill(html);
  await roll(page);
  await page.reload();
  assert.equal(await page.locator("#record .label").textContent(), html);
  assert.ok((await page.locator(".trail").textContent()).includes(html));
  assert.equal(await field(page, "/input/attackers/0/name").inputValue(), html);
  await assertInert();

  for (const input of [{ charger: { march: 5, special_rules: [html] } }, { charger: { march: 5 }, [html]: 1 }]) {
    await page.goto(service.url + link("conquest-1/charge-test", { input: { ...input, distance: 9 } }));
    await page.locator("#odds", { hasText: "<img src=" }).waitFor();
    await assertInert();
  }
});
