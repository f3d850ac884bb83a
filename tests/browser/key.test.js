import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { button, copied, roll, settled, setUp } from "./harness.js";

const KEY = "a-key-for-the-browser-tests";
const { open } = await setUp({ UMPIRE_API_KEYS: `another-key-for-the-tests,${KEY}` });

const prompted = (page) => page.getByRole("dialog").waitFor();
const openLocked = (t, fragment) => open(t, fragment, { statuses: [401], ready: prompted });

async function enter(page, key) {
  await page.keyboard.type(key);
  await page.keyboard.press("Enter");
}

test("a key is asked for until one is right, and lasts the tab", async (t) => {
  const page = await openLocked(t, "#old-world/pursuit");
  await enter(page, "wrong");
  await page.getByText("did not accept that key").waitFor();
  await enter(page, KEY);
  await settled(page);
  assert.equal((await roll(page)).record.resolution, "pursuit");

  await page.reload();
  await page.locator(".fell").first().waitFor();
  const stores = await page.evaluate(() => [Object.values(sessionStorage), Object.values(localStorage)]);
  assert.deepEqual(stores, [[KEY], []]);
  await button(page, "Forget key").click();
  await prompted(page);
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
});

test("the key is in neither the link nor the curl command, which reads it from the environment", async (t) => {
  const page = await openLocked(t);
  await enter(page, KEY);
  await settled(page);
  const { sent, record } = await roll(page);
  const query = new URLSearchParams((await copied(page, "Copy link")).split("?")[1]);
  assert.deepEqual([...query.keys()], ["request", "seed"]);
  assert.equal(Buffer.from(query.get("request"), "base64url").toString(), JSON.stringify(sent));

  const command = await copied(page, "Copy as curl");
  assert.ok(!command.includes(KEY));
  const answer = execFileSync("sh", ["-c", command], { env: { ...process.env, UMPIRE_KEY: KEY } });
  assert.deepEqual(JSON.parse(answer).dice, record.dice);
});

test("a prompt that was dismissed can be brought back", async (t) => {
  const page = await openLocked(t);
  await page.keyboard.press("Escape");
  await button(page, "Enter a key").click();
  await prompted(page);
  await enter(page, KEY);
  await settled(page);
  assert.ok((await page.locator(".chart").count()) > 0);
});
