import assert from "node:assert/strict";
import { test } from "node:test";
import { button, CLASH, facesShown, field, link, PHONE, roll, rolling, setUp } from "./harness.js";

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

  await press(page, "Undo the last die");
  assert.match(await asked(page), /re-roll 1 d6/);
  await press(page, "Undo the last die");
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

const FIGHT = link("conquest-2026/clash", {
  input: { attacker: { stands: 1, clash: 3, attacks: 3 }, defender: { stands: 3, wounds: 4, resolve: 3, defence: 2 } },
});
const diceInAddress = (page) => new URL(page.url()).hash.split("dice=")[1];

async function changeDie(page, index, face) {
  await page.locator(`.die[data-index="${index}"]`).click();
  await button(page.locator(".mending"), `Face ${face}`).click();
  await page.locator(".mending").waitFor({ state: "detached" });
}

test("entered dice outlast a wrong tap, a second start, a label and an edit, and one can be mended", async (t) => {
  const page = await open(t, FIGHT, { statuses: [422] });
  await press(page, "Use real dice");
  await type(page, "2 3 5");
  await button(page, "Face 6").click();
  assert.equal(await page.locator(".tally").textContent(), "1 of 2");
  await button(page, "Undo the last die").click();
  await button(page, "Face 4").click();
  await button(page, "Backspace").click();
  assert.equal(await page.locator(".tally").textContent(), "0 of 2");

  await button(page, "Face 5").click();
  await button(page, "Use real dice").click();
  await field(page, "/label").fill("At the ford");
  await field(page, "/label").press("Enter");
  assert.deepEqual([await facesShown(page), await page.locator("#faces").inputValue()], [[2, 3, 5], "5"]);
  await rolling(page, () => button(page, "Face 1").click());
  const { record } = await type(page, "6");
  assert.deepEqual([record.label, record.dice], ["At the ford", [2, 3, 5, 5, 1, 6]]);

  // A third hit needs a third save, and the morale die must not be taken for it.
  await changeDie(page, 2, 2);
  assert.match(await asked(page), /Defender: roll 1 d6 \(defence\)/);
  assert.equal(diceInAddress(page), "2.3.2.5.1");
  await page.keyboard.type("2\n");
  await page.locator("#record .summary").waitFor();
  assert.deepEqual(await facesShown(page), [2, 3, 2, 5, 1, 2, 6]);

  // With one hit fewer, the last save is not needed.
  await field(page, "/input/attacker/clash").fill("2");
  await button(page, "Use the same dice").click();
  await page.locator("#record .summary").waitFor();
  assert.deepEqual(await facesShown(page), [2, 3, 2, 5, 1, 6]);
  await press(page, "Use real dice");
  await page.goBack();
  await page.locator("#record .summary").waitFor();
  assert.deepEqual(await facesShown(page), [2, 3, 2, 5, 1, 6]);
});

test("a prompt says how its dice are read, and dice that fail are drawn so", async (t) => {
  const charge = { charger: { movement: 7, special_rules: ["Swiftstride"] }, distance: 12 };
  const page = await open(t, link("old-world/charge-test", { input: charge }, "&dice="), { statuses: [422] });
  const show = (route, input, dice) =>
    rolling(page, () => page.goto(page.url().split("#")[0] + link(route, { input }, `&dice=${dice}`)));
  const failed = () => page.locator(".trail .die").evaluateAll((dice) => dice.map((die) => die.matches(".failed")));
  assert.match(
    await page.locator(".prompt .help").textContent(),
    /higher die of 2D6.*Swiftstride apart, and give it last/,
  );

  await show("old-world/morale-check", { leadership: 7, lost_by: 2 }, "");
  assert.match(await page.locator(".prompt .help").textContent(), /face of each die, and not their total/);
  await page.locator("#faces").fill("9");
  await button(page, "Add dice").click();
  assert.match(await page.locator("#faces-fault").textContent(), /not a total/);

  await show("old-world/morale-check", { test: "rally", leadership: 7, fleeing: true }, "6.5");
  assert.deepEqual(await failed(), [true, true]);
  await show("clash-of-armor/morale-check", { morale_level: 3 }, "10");
  assert.deepEqual(await failed(), [true]);
  await show("conquest-1/decay", { regiment: { stands: 3, wounds: 4, special_rules: ["Decay 2"] } }, "6.1");
  assert.deepEqual(await failed(), [true, false]);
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
  const page = await open(t, CLASH);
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
