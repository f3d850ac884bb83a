import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { assertInert, HOSTILE, playMatch } from "./fixtures.js";
import { button, PHONE, setUp } from "./harness.js";

const KEY = "a-key-for-the-browser-tests";
const [{ service, open }, locked] = await Promise.all([setUp(), setUp({ UMPIRE_API_KEYS: KEY })]);

const sees = (page, part, hasText) => page.locator(part, { hasText }).first().waitFor();
const live = (page) => sees(page, "#live", /^Live/);
const follow = (t, { id }, options) => open(t, `matches/${id}`, { ready: live, ...options });
/** A page that is not yet at the match, so that a test can step between it and the service first. */
const blank = (t, statuses) => open(t, "armies", { statuses, ready: () => {} });
const turnsShown = (page) =>
  page.locator("#feed [data-turn]").evaluateAll((places) => places.map(({ dataset }) => Number(dataset.turn)));

test("a match is followed from its first roll to its result", async (t) => {
  const units = { North: { Raiders: "3 stands C3 A5 W4 R3 D2" }, South: { Spears: "9 stands C2 A4 W4 R2 D2" } };
  const match = await playMatch(service, { ruleset: "conquest-2026", label: "Table 4", units });
  const page = await follow(t, match);
  assert.match(await page.locator("#terms").textContent(), /Table 4North against SouthIn play · Round 1 · 0 rolls/);
  await sees(page, "#verdict", "Nothing to review");
  const audits = [];
  page.on("request", (request) => request.url().endsWith("/v1/verify") && audits.push(request));

  const input = { attacker: { unit: "@Raiders", attacks: 6 }, defender: "@Spears" };
  const record = await match.turn({ resolution: "clash", input });
  await match.note("South", { kind: "dispute", turn: 1, text: "They have 5 Attacks" });
  await sees(page, "#disputes", /South disputed turn 1: They have 5 Attacks.*No ruling on this yet/);
  await match.note("referee", { kind: "ruling", turn: 1, text: "So they do" });
  await match.note("referee", { kind: "void", turn: 1 });
  await match.post("units", "South", { units: { Spears: "7 stands C2 A4 W4 R2 D2" } });
  await match.post("rounds", "North");
  await sees(page, "#terms", "Round 2 · 1 roll");
  assert.match(
    await page.locator("#disputes").textContent(),
    /5 AttacksThe referee ruled on turn 1: So they do.*void\.$/,
  );
  assert.match(await page.locator("#units").textContent(), /Raiders3 stands.*Spears7 stands/);
  assert.match(await page.locator("#feed").textContent(), /North began round 2.*South edited Spears/);
  const { luck } = await service.call(`v1/matches/${match.id}`);
  await sees(page, "#luck li", new RegExp(`North has been .*(average|lucky)\\.${luck.North.successes} success`));

  const roll = page.locator(".logged-roll");
  assert.equal(await roll.locator(".what").textContent(), record.summary);
  const tags = await roll.locator(".tag").allTextContents();
  assert.deepEqual(tags, ["Changed for Raiders: Attacks", "Disputed", "Declared void", "Ruled on"]);
  assert.equal(await page.locator(".die").count(), 0);
  await roll.locator("summary").click();
  await page.locator(".die").first().waitFor();
  assert.equal(await page.locator(".die").count(), record.dice.length);

  await sees(page, "#stale", "does not cover the last 6 entries");
  assert.equal(audits.length, 0);
  await button(page, "Check again").click();
  await sees(page, "#verdict", /Valid.*changed as it rolled: turn 1.*South edited Spears.*1 dispute, 1 void, 1 ruling/);
  assert.ok(await page.locator("#stale").isHidden());

  await match.note("referee", { kind: "result", winner: "South" });
  await match.note("referee", { kind: "close" });
  await sees(page, "#result", "South wins");
  await sees(page, "#terms", "Finished");
  await sees(page, "#verdict", "The match was closed");

  const [file] = await Promise.all([page.waitForEvent("download"), button(page, "Download the log").click()]);
  const { valid, log } = await service.call("v1/verify", JSON.parse(await readFile(await file.path(), "utf8")));
  assert.deepEqual([valid, log.head.rolls, log.head.closed], [true, 1, true]);
});

test("a long match draws only its latest rolls until asked", async (t) => {
  const match = await playMatch(service, { turns: 40 });
  const page = await follow(t, match);
  const descending = (from, length) => Array.from({ length }, (_, index) => from - index);
  await match.turn({ dice: [4] });
  await sees(page, "#feed li", /Turn 41.*Real dice/);
  assert.deepEqual(await turnsShown(page), descending(41, 30));
  await button(page, "Show earlier (11 entries)").click();
  assert.deepEqual(await turnsShown(page), descending(41, 41));
});

test("a match past the audit's limit says so, and names the command", async (t) => {
  const { id } = await playMatch(service);
  const page = await blank(t);
  const json = { ...(await service.call(`v1/matches/${id}`)), next_turn: 1002 };
  await page.route(`**/v1/matches/${id}`, (route) => route.fulfill({ json }));
  await page.goto(`${service.url}matches/${id}`);
  await sees(page, "#verdict", /too long to check here.*umpire verify/);
});

test("a lost connection is shown, and resumed with nothing missed or doubled", async (t) => {
  const match = await playMatch(service, { turns: 2 });
  const { rolls } = await service.call(`v1/matches/${match.id}/rolls`);
  const body = rolls.map((roll, index) => `id: ${index + 1}\nevent: roll\ndata: ${JSON.stringify(roll)}\n\n`).join("");
  const page = await blank(t);
  let mend;
  const mended = new Promise((resolve) => {
    mend = resolve;
  });
  const resumed = [];
  await page.route("**/events", async (route) => {
    resumed.push(route.request().headers()["last-event-id"]);
    if (resumed.length === 1) return route.fulfill({ body: `${body}id: 3\nevent: roll\ndata: {"cut` });
    await mended;
    return route.continue();
  });
  await page.goto(`${service.url}matches/${match.id}`);
  await sees(page, "#trouble", "The connection was lost");
  await match.turn();
  mend();
  await sees(page, "#feed", "Turn 3");
  assert.deepEqual(
    [resumed, await turnsShown(page)],
    [
      ["0", "2"],
      [3, 2, 1],
    ],
  );
  assert.equal(await page.locator("#trouble").textContent(), "");
});

test("an unknown match says so", async (t) => {
  const ready = (page) => sees(page, "#trouble", /No such match.*expired/);
  const page = await follow(t, { id: "0".repeat(32) }, { statuses: [404], ready });
  assert.ok(await page.locator("#match").isHidden());
});

test("a match that expires while it is followed says so, and stays on the page", async (t) => {
  const { id } = await playMatch(service, { label: "Table 9" });
  const page = await blank(t, [404]);
  await page.route("**/events", async (route) => {
    await page.route(`**/v1/matches/${id}`, (status) => status.continue({ url: `${service.url}v1/matches/gone` }));
    await route.fulfill({ body: ": following\n\n" });
  });
  await page.goto(`${service.url}matches/${id}`);
  await sees(page, "#trouble", "no longer kept");
  await sees(page, "#terms", "Table 9");
});

test("players' text stays text, and fits a phone", async (t) => {
  const long = "W".repeat(60);
  const units = { [HOSTILE]: { [HOSTILE]: "3 stands C3 A5 W4 R3 D2", [long]: "9 stands C2 A4 W4 R2 D2" } };
  const match = await playMatch(service, { ruleset: "conquest-2026", label: HOSTILE, players: [HOSTILE, long], units });
  await match.turn({ resolution: "clash", label: HOSTILE, input: { attacker: `@${HOSTILE}`, defender: `@${long}` } });
  await match.note(HOSTILE, { kind: "dispute", text: HOSTILE });
  await match.note("referee", { kind: "result", winner: HOSTILE, text: HOSTILE });
  const page = await follow(t, match, PHONE);
  await page.locator(".logged-roll summary").click();
  await sees(page, "#verdict", "Valid");
  for (const id of ["terms", "result", "feed", "disputes", "units", "luck", "verdict"]) {
    await assertInert(page.locator(`#${id}`));
  }
  assert.doesNotMatch(await page.title(), /\p{Bidi_Control}/u);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("the page works under a proxy's prefix", async (t) => {
  const match = await playMatch(service, { turns: 1 });
  const page = await blank(t);
  const strays = [];
  await page.route("**", (route) => {
    const url = route.request().url();
    if (!url.includes("/club/")) strays.push(url);
    return route.continue({ url: url.replace("/club/", "/") });
  });
  await page.goto(`${service.url}club/matches/${match.id}`);
  await live(page);
  await sees(page, "#verdict", "Valid");
  assert.deepEqual(
    strays.filter((url) => !url.endsWith("icon.svg")),
    [],
  );
});

test("a key is asked for, and the stream is read with it", async (t) => {
  const call = async (path, body) => {
    const request = { method: "POST", body: JSON.stringify(body), headers: { authorization: `Bearer ${KEY}` } };
    return (await fetch(locked.service.url + path, request)).json();
  };
  const match = await playMatch({ call });
  const ready = (page) => page.getByRole("dialog").waitFor();
  const page = await locked.open(t, `matches/${match.id}`, { statuses: [401], ready });
  await page.keyboard.type(KEY);
  await page.keyboard.press("Enter");
  await sees(page, "#feed", "Nothing has been rolled yet");
  await match.turn();
  await sees(page, "#feed", "Turn 1");
});
