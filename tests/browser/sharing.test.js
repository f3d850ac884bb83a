import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { CLASH, copied, facesShown, field, link, requestOf, roll, settled, setUp } from "./harness.js";

const { service, open } = await setUp();
const CHARGE = { input: { charger: { march: 5 }, distance: 9 } };

test("a link brings back the form and the roll", async (t) => {
  const page = await open(t, "#warhammer-8/clash");
  await field(page, "/input/attacker/models").fill("18");
  await field(page, "/label").fill("Übung & ⚔ #2?");
  const { sent, record } = await roll(page);
  const address = await copied(page, "Copy link");
  assert.equal(address, page.url());

  const other = await open(t, new URL(address).hash);
  assert.equal(await other.locator("#record .summary").textContent(), record.summary);
  assert.deepEqual(await facesShown(other), record.dice);
  assert.deepEqual(await requestOf(other), sent);
  assert.notEqual((await roll(other)).record.seed, record.seed);
});

test("a link holds real dice, finished or not", async (t) => {
  const done = await open(t, link("conquest-1/charge-test", CHARGE, "&dice=4"));
  await done.locator("#record .summary").waitFor();
  assert.deepEqual(await facesShown(done), [4]);
  const waiting = await open(t, link("conquest-1/charge-test", CHARGE, "&dice="), { statuses: [422] });
  assert.match(await waiting.locator(".prompt label").textContent(), /roll 1 d6/);
});

test("back and forward pass through picks, edits and rolls", async (t) => {
  const page = await open(t, CLASH);
  const clash = field(page, "/input/attacker/clash");
  await clash.fill("4");
  await settled(page);
  const { record } = await roll(page);
  await page.locator("#resolution").selectOption("rally");
  await settled(page);

  await page.goBack();
  assert.equal(await page.locator("#record .summary").textContent(), record.summary);
  await page.goBack();
  await page.locator("#record .empty").waitFor();
  assert.equal(await clash.inputValue(), "4");
  await page.goBack();
  await settled(page);
  assert.equal(await clash.inputValue(), "2");
  await page.goForward();
  await settled(page);
  assert.equal(await clash.inputValue(), "4");
});

for (const [what, fragment, message] of [
  ["cut short", link("conquest-1/charge-test", CHARGE).slice(0, -9), /damaged/],
  ["whose request is no object", link("conquest-1/clash", [1]), /damaged/],
  ["with bad dice", link("conquest-1/charge-test", CHARGE, "&dice=x"), /damaged/],
  ["with a bad escape", "#%E0%A4%A/clash", /damaged/],
  ["to an unknown ruleset", link("chess/gambit", CHARGE), /lacks/],
  ["to an unknown resolution", "#conquest-1/constructor", /lacks/],
]) {
  test(`a link ${what} opens an example and says why`, async (t) => {
    const page = await open(t, fragment);
    assert.match(await page.locator("#banner").textContent(), message);
    assert.ok((await page.locator(".chart").count()) > 0);
  });
}

test("a link whose values have the wrong shapes shows them, with their errors", async (t) => {
  const input = { attacker: { stands: [1], special_rules: { a: 1 } }, defender: 7, other_targets: [null, 3] };
  const page = await open(t, link("conquest-1/clash", { input }), { statuses: [422] });
  assert.equal(await field(page, "/input/attacker/stands").inputValue(), "[1]");
  assert.equal(await field(page, "/input/defender").getAttribute("aria-invalid"), "true");
});

test("a match's token stays out of the address", async (t) => {
  const page = await open(t, "#conquest-1/charge-test");
  await page.getByText("JSON and curl").click();
  await page.locator("#json").fill(JSON.stringify({ ...CHARGE, match: { token: "secret" } }));
  await settled(page);
  assert.equal(page.url(), service.url + link("conquest-1/charge-test", CHARGE));
});

test("the curl commands run in a shell, and give the roll and the odds on the page", async (t) => {
  const label = "it's $(echo no) `echo no` \"quoted\" \\n $HOME !! '; echo '";
  const run = (command) => JSON.parse(execFileSync("sh", ["-c", command], { encoding: "utf8" }));
  const page = await open(t, CLASH);
  await field(page, "/label").fill(label);
  assert.equal(run(await copied(page, "Copy as curl")).source, "random");

  const { record } = await roll(page);
  const again = run(await copied(page, "Copy as curl"));
  assert.deepEqual([again.label, again.dice, again.outcome], [label, record.dice, record.outcome]);
  assert.equal(Math.round(run(await page.locator("#curl-odds").inputValue()).odds.hits.mean), 8);
});

test("the page works behind a proxy's prefix", async (t) => {
  const page = await open(t, CLASH);
  const outside = [];
  await page.route("**/*", async (route) => {
    const url = route.request().url();
    if (!url.startsWith(`${service.url}club/`)) outside.push(url);
    await route.fulfill({ response: await route.fetch({ url: url.replace("/club/", "/") }) });
  });
  await page.goto(`${service.url}club/${CLASH}`);
  await settled(page);
  await roll(page);
  assert.ok((await copied(page, "Copy as curl")).includes(`'${service.url}club/v1/rulesets/conquest-1/clash'`));
  assert.deepEqual(outside, []);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});
