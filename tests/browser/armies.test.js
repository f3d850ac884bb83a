import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertInert, dropTooLarge, HOSTILE } from "./fixtures.js";
import { button, PHONE, setUp } from "./harness.js";

const { service, open } = await setUp();
const source = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const BROOD = source("examples/mire-brood.ros");
const GUARD = source("examples/lantern-guard.json");

const openArmies = (t, options) =>
  open(t, "armies", { ready: (page) => page.getByText("No list yet").first().waitFor(), ...options });
const drawn = (page) => page.locator('#map[aria-busy="false"] .heat').waitFor();
const cell = (page, row, column) => page.locator(`[data-row="${row}"][data-column="${column}"]`);
const figures = (page) => page.locator(".heat a > span").allTextContents();
const file = (text, name = "list") => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const give = (page, side, ...texts) => page.locator(`#file-${side}`).setInputFiles(texts.map((text) => file(text)));

/** Does something that asks for a table, and gives what was sent and answered once the page shows it. */
async function asking(page, action) {
  const isTable = (request) => request.url().endsWith("/matchups");
  // An earlier step's request must end first, or it would be taken for this one's.
  await page.locator('#map:not([aria-busy="true"])').waitFor({ state: "attached" });
  const [request] = await Promise.all([page.waitForEvent("requestfinished", isTable), action()]);
  await drawn(page);
  return { sent: request.postDataJSON(), table: await (await request.response()).json() };
}

async function openLists(t, options) {
  const page = await openArmies(t, options);
  return { page, ...(await asking(page, () => give(page, 0, GUARD, BROOD))) };
}

/** The fight that a cell's link names. */
async function fightOf(link) {
  await link.focus();
  const [route, query] = new URL(await link.getAttribute("href")).hash.slice(1).split("?");
  return { route, ...JSON.parse(Buffer.from(new URLSearchParams(query).get("request"), "base64url")) };
}

test("the samples give a full table that fits a phone, with what was not applied", async (t) => {
  const page = await openArmies(t, PHONE);
  await asking(page, () => button(page, "Try two sample armies").click());
  const shown = await figures(page);
  assert.equal(shown.filter((text) => /^≈?−?\d/.test(text)).length, 36);
  assert.ok(new Set(shown).size > 20);
  assert.match(await page.locator("#omitted").textContent(), /Road MarshalToll Keeper.*SootlingsRekindle/);
  assert.equal(await page.getByRole("rowheader").first().textContent(), "Road Marshal 1 rule not applied");
  const overflow = (element) => element.scrollWidth - element.clientWidth;
  assert.deepEqual(
    [await page.locator("html").evaluate(overflow), await page.locator(".heat-frame").evaluate(overflow)],
    [0, 0],
  );
});

test("a cell has the odds of the fight that it opens, by each measure and in each direction", async (t) => {
  const { page } = await openLists(t);
  const oddsOf = async (link) => {
    const { route, input } = await fightOf(link);
    return { route, input, ...(await service.call(`v1/rulesets/${route}/odds`, { input })) };
  };
  const near = async (link, expected) => {
    const shown = Number.parseFloat((await link.textContent()).replace("−", "-"));
    assert.ok(Math.abs(shown - expected) <= (Math.abs(expected) < 10 ? 0.05 : 0.5), `${shown} for ${expected}`);
  };
  const tank = cell(page, 3, 0);
  const { odds } = await oddsOf(tank);
  const traded = odds.points_lost.mean - odds.attacker_points_lost.mean;
  assert.ok(traded < 0);
  await near(tank, traded);
  assert.equal(await tank.getAttribute("class"), "loss");
  await page.getByLabel("Measure").selectOption("wounds_lost");
  await near(tank, odds.wounds_lost.mean);
  await asking(page, () => page.getByLabel("Measure").selectOption("hits"));
  await near(tank, odds.hits.mean);

  await page.getByLabel("Measure").selectOption("destroyed");
  await asking(page, () => page.getByLabel("Who attacks").selectOption("1"));
  const back = await oddsOf(cell(page, 0, 0));
  assert.deepEqual([back.input.attacker.name, back.input.defender.name], ["Bog Matron", "Lampwright"]);
  await near(cell(page, 0, 0), back.odds.destroyed.mean * 100);
  const bar = await cell(page, 0, 0).evaluate(
    (link) => Number.parseFloat(getComputedStyle(link, "::after").width) / (link.clientWidth - 8),
  );
  assert.ok(Math.abs(bar - back.odds.destroyed.mean) < 0.02);
});

test("choices reach the table and Play, and Back returns to the same table by keyboard", async (t) => {
  const { page } = await openLists(t);
  await asking(page, () => page.getByLabel("Fight", { exact: true }).selectOption("shoot"));
  await page.getByText("Circumstances").click();
  await asking(page, () => page.getByLabel("Cover").selectOption("true"));
  const before = await figures(page);
  const { sent } = await asking(page, () => page.getByLabel("Warden with sun gun").selectOption("1"));
  const weapons = sent.attackers[1].groups[0].weapons.map(({ name }) => name);
  assert.deepEqual(weapons, ["Boarding knife", "Arc rifle", "Sun gun - high"]);
  assert.notDeepEqual(await figures(page), before);
  await asking(page, () => page.getByRole("checkbox", { name: /^Lampwright/ }).uncheck());
  await page.getByLabel("Measure").selectOption("casualties");
  const table = await page.locator("#map").textContent();

  await page.locator('.heat a[tabindex="0"]').focus();
  for (const key of ["ArrowDown", "ArrowRight", "ArrowRight", "ArrowUp"]) await page.keyboard.press(key);
  const [asked] = await Promise.all([page.waitForRequest(/40k-11\/shoot\/odds$/), page.keyboard.press("Enter")]);
  assert.deepEqual(asked.postDataJSON().input, {
    cover: true,
    attacker: sent.attackers[1],
    defender: sent.defenders[2],
  });
  assert.ok((await asked.response()).ok());

  await page.goBack();
  await page.locator('[data-row="0"][data-column="2"]:focus').waitFor();
  assert.equal(await page.locator("#map").textContent(), table);
  assert.equal(await page.getByLabel("Warden with sun gun").inputValue(), "1");
});

test("cells that fail, are forbidden or are estimated say so", async (t) => {
  const { page } = await openLists(t, { statuses: [422] });
  await page.route(
    "**/matchups",
    async (route) => {
      const request = route.request().postDataJSON();
      request.attackers[3].toughness = "tough";
      const json = await service.call("v1/rulesets/40k-11/shoot/matchups", request);
      json.cells[1][0].estimate = { samples: 10000, margin: 0.0099 };
      await route.fulfill({ json });
    },
    { times: 1 },
  );
  await asking(page, () => page.getByLabel("Fight", { exact: true }).selectOption("shoot"));
  assert.match(await cell(page, 0, 0).getAttribute("aria-label"), /Lampwright against Bog Matron: –\. Not allowed/);
  assert.match(await cell(page, 1, 0).textContent(), /^≈\d/);
  assert.match(await cell(page, 3, 0).textContent(), /^Failed\d/);
  assert.match(await page.locator("#map").textContent(), /≈ marks an estimate.*Not allowed.*Failed: Toughness: /);

  await page.getByText("Circumstances").click();
  await page.getByLabel("Distance").fill("far");
  await page.keyboard.press("Enter");
  await page.locator("#map .problem").waitFor();
  await page.getByLabel("Distance").fill("7,5");
  await asking(page, () => page.keyboard.press("Enter"));
});

test("a bad file, or a list of another game, says so and loses nothing", async (t) => {
  const { page } = await openLists(t, { statuses: [400, 413, 422] });
  const before = await figures(page);
  await give(page, 1, "Mire Brood (370 points)\n\nBog Matron (170 points)");
  await page.locator("#about-1 .problem", { hasText: /list was not read.*export/is }).waitFor();
  await dropTooLarge(page, "#list-1");
  await page.locator("#about-1 .problem", { hasText: "up to 4 MiB" }).waitFor();
  assert.deepEqual(await figures(page), before);

  await give(page, 1, BROOD.replace("11th", "10th").replace(/gameSystemId="[^"]*"/, ""));
  await page
    .locator("#trouble", { hasText: /different games.*Lantern Guard is for .*11th.*Mire Brood is for .*10th/ })
    .waitFor();
  assert.ok(await page.locator("#matchups").isHidden());
  await button(page, "Clear both lists").click();
  await button(page, "Try two sample armies").waitFor();
});

test("a dropped list's names stay text, and a unit that was not read says why", async (t) => {
  const page = await openArmies(t);
  const list = JSON.parse(GUARD.replace(/Lantern Guard|Breakwaters|Hold the Quay|Sun gun/g, HOSTILE));
  const tank = list.roster.forces[0].selections[3];
  tank.profiles = tank.profiles.map((profile) => ({ ...profile, characteristics: [] }));
  const dataTransfer = await page.evaluateHandle(
    (texts) => {
      const transfer = new DataTransfer();
      for (const text of texts) transfer.items.add(new File([text], "list"));
      return transfer;
    },
    [JSON.stringify(list), BROOD],
  );
  await asking(page, () => page.locator("#list-0").dispatchEvent("drop", { dataTransfer }));
  for (const id of ["about-0", "question", "map", "omitted", "rosters"]) await assertInert(page.locator(`#${id}`));
  assert.match(await page.locator("#about-0").textContent(), /3 units, and 1 that could not be read/);
  assert.match(
    await page.locator("#omitted").textContent(),
    /Lighthouse TankCould not be read, and is not in the table\. \S/,
  );
});

test("a list of more than 64 units has its first 64 in the table, and names the rest", async (t) => {
  const page = await openArmies(t);
  const withUnits = (count) => {
    const list = JSON.parse(GUARD);
    list.roster.name = "";
    const [force] = list.roster.forces;
    force.selections = Array(count).fill(force.selections[2]);
    return JSON.stringify(list);
  };
  await asking(page, () => give(page, 0, withUnits(65), withUnits(1)));
  assert.equal(await page.getByRole("rowheader").count(), 64);
  assert.equal(await page.locator("#about-0 h3").textContent(), "list", "a list with no name has its file's");
  assert.match(await page.locator("#omitted").textContent(), /Past the 64 units.*Breakwaters 65/);
});
