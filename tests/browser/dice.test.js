import assert from "node:assert/strict";
import { test } from "node:test";
import { button, facesShown, field, link, PHONE, roll, rolling, setUp } from "./harness.js";

const { open } = await setUp();
const MORALE = link("conquest-1/morale-check", {
  input: { regiment: { stands: 3, wounds: 1, resolve: 2 }, wounds_suffered: 3, facing: "flank" },
});

const press = (page, name) => rolling(page, () => button(page, name).click());
const asked = (page) => page.locator(".prompt label").textContent();

function type(page, faces) {
  return rolling(page, async () => {
    await page.keyboard.type(faces);
    await page.keyboard.press("Enter");
  });
}

test("real dice are asked for step by step, and can be taken back", async (t) => {
  const page = await open(t, MORALE, { statuses: [422] });
  await press(page, "Use real dice");
  assert.equal(await asked(page), "Regiment: roll 3 d6 (morale), needing 2 or less");
  await type(page, "1 4 2");
  assert.equal(await asked(page), "Regiment: re-roll 2 d6 (morale), needing 2 or less, for Flank attack");
  await type(page, "66");
  assert.deepEqual(await facesShown(page), [1, 4, 2, 6, 6]);

  await press(page, "Undo the last dice");
  assert.deepEqual(await facesShown(page), [1, 4, 2]);
  await type(page, "1");
  assert.match(await asked(page), /re-roll 1 d6/);
  const { record } = await type(page, "5");
  assert.deepEqual([record.source, record.dice], ["supplied", [1, 4, 2, 1, 5]]);

  const chains = await page
    .locator(".chain")
    .evaluateAll((all) => all.map((chain) => [...chain.children].map((die) => die.ariaLabel)));
  assert.deepEqual(chains, [
    ["1 on a d6: re-rolled", "1 on a d6, a re-roll for Flank attack: pass"],
    ["4 on a d6: fail"],
    ["2 on a d6: re-rolled", "5 on a d6, a re-roll for Flank attack: fail"],
  ]);
  // Each test is passed one time in nine, so all three fail with a chance of 512 in 729.
  assert.match(await page.locator('[data-field="morale_wounds"] .fell').textContent(), /Rolled: 2 .* 70.2% higher/);
});

test("an impossible face and a die too many are refused", async (t) => {
  const page = await open(t, MORALE, { statuses: [422] });
  await press(page, "Use real dice");
  for (const [faces, fault] of [
    ["1 7", /from 1 to 6/],
    ["x", /from 1 to 6/],
    ["1 2 3 4", /needs 3 dice, and you typed 4/],
  ]) {
    await page.locator("#faces").fill(faces);
    await button(page, "Add dice").click();
    assert.match(await page.locator("#faces-fault").textContent(), fault);
  }
});

test("a d10's 0 is ten", async (t) => {
  const page = await open(t, "#clash-of-armor/morale-check", { statuses: [422] });
  await press(page, "Use real dice");
  assert.deepEqual((await type(page, "0")).sent.dice, [10]);
});

test("on a phone, Roll is in sight and real dice are tapped in", async (t) => {
  const page = await open(t, MORALE, { ...PHONE, statuses: [422] });
  const inSight = async (selector) => {
    const { y, height } = await page.locator(selector).boundingBox();
    return y >= 0 && y + height <= PHONE.viewport.height;
  };
  assert.ok(await inSight("#roll"));
  await roll(page);
  assert.ok(await inSight("#record .summary"));
  await press(page, "Use real dice");
  assert.ok(await inSight(".prompt"));
  const { record } = await rolling(page, async () => {
    for (const face of [3, 6, 4]) await button(page, `Face ${face}`).tap();
  });
  assert.deepEqual(record.dice, [3, 6, 4]);
  assert.equal(record.outcome.morale_wounds, 3);
});

test("a seed gives the same dice each time, and no seed gives a fresh one", async (t) => {
  const page = await open(t);
  assert.notEqual((await roll(page)).record.seed, (await roll(page)).record.seed);
  await field(page, "/seed").fill("ford");
  const { record } = await roll(page);
  assert.equal(record.seed, "ford");
  await roll(page);
  assert.deepEqual(await facesShown(page), record.dice);
});

test("the keyboard alone changes a field, rolls and reads a chart", async (t) => {
  const page = await open(t, "#conquest-1/charge-test");
  async function tabTo(locator) {
    for (let presses = 0; presses < 80; presses += 1) {
      await page.keyboard.press("Tab");
      if (await locator.evaluate((element) => element === document.activeElement)) {
        assert.equal(await locator.evaluate((element) => getComputedStyle(element).outlineStyle), "solid");
        return;
      }
    }
    assert.fail(`Tab does not reach ${locator}`);
  }

  const march = field(page, "/input/charger/march");
  const before = Number(await march.inputValue());
  await tabTo(march);
  await page.keyboard.press("ArrowUp");
  const { sent } = await rolling(page, () => page.keyboard.press("Enter"));
  assert.equal(sent.input.charger.march, before + 1);

  await tabTo(page.locator("#roll"));
  const { record } = await rolling(page, () => page.keyboard.press("Space"));
  assert.equal(await page.locator("#spoken").textContent(), record.summary);

  await page.locator('#odds[aria-busy="false"]').waitFor();
  const slider = page.getByRole("slider", { name: "Moved" });
  await tabTo(slider);
  await page.keyboard.press("Home");
  assert.match(await slider.getAttribute("aria-valuetext"), /^At least 1: 100%/);
  await page.keyboard.press("ArrowRight");
  assert.match(await slider.getAttribute("aria-valuetext"), /^At least 2: /);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  const firstRow = page.getByRole("table", { name: "Moved" }).locator("tbody tr").first();
  assert.match(await firstRow.textContent(), /^1.*100%$/);
});
