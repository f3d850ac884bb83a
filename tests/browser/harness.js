// Starts the service and a browser, and has the steps that the tests share.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

export async function startService(settings = {}) {
  const binary = process.env.UMPIRE ?? fileURLToPath(new URL("../../target/debug/umpire", import.meta.url));
  // The developer's own settings must not reach the service under test.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(UMPIRE_|RUST_LOG$)/.test(name));
  const env = { ...Object.fromEntries(inherited), ...settings, UMPIRE_LISTEN: "127.0.0.1:0" };
  const child = spawn(binary, [], { env, stdio: ["ignore", "pipe", "pipe"] });
  process.once("exit", () => child.kill("SIGKILL"));
  const address = await new Promise((resolve, reject) => {
    const log = [];
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        log.push(line);
        const found = line.startsWith("{") && JSON.parse(line).address;
        if (found) resolve(found);
      });
    }
    child.on("error", reject);
    child.on("close", () => reject(new Error(`${binary} stopped:\n${log.join("\n")}`)));
  });
  const url = `http://${address}/`;
  return {
    url,
    async call(path, body) {
      const response = await fetch(url + path, body && { method: "POST", body: JSON.stringify(body) });
      return response.json();
    },
    async stop() {
      child.kill("SIGKILL");
      await once(child, "close");
    },
  };
}

export function startBrowser() {
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? places.find((place) => existsSync(place));
  assert.ok(executablePath, "Put chromium on PATH, or name it in CHROMIUM.");
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath, args });
}

/** A service and a browser that last as long as the test file. */
export async function setUp(settings) {
  const service = await startService(settings);
  const browser = await startBrowser().catch(async (error) => {
    await service.stop();
    throw error;
  });
  after(async () => {
    await browser.close();
    await service.stop();
  });

  /**
   * Opens a page, which fails its test if it logs an error or calls another host.
   * `statuses` are the error statuses that the test means to cause.
   */
  async function open(t, fragment = "", { statuses = [], ready = settled, ...options } = {}) {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      reducedMotion: "reduce",
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    const page = await context.newPage();
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.stack));
    page.on("console", (message) => {
      const meant = statuses.some((status) => message.text().includes(`status of ${status}`));
      if (message.type() === "error" && !meant) complaints.push(message.text());
    });
    page.on("request", (request) => {
      if (!request.url().startsWith(service.url) && !request.url().startsWith("data:")) complaints.push(request.url());
    });
    t.after(async () => {
      await context.close();
      assert.deepEqual(complaints, []);
    });
    await page.goto(service.url + fragment);
    await ready(page);
    return page;
  }

  return { service, open };
}

/** Waits until the odds are those of the form as it stands. */
export function settled(page) {
  return page.locator('#table:not([inert]) #odds[aria-busy="false"]').waitFor();
}

/** The example whose figures the tests know. */
export const CLASH = "#conquest-1/clash";

export function link(route, request, rest = "") {
  return `#${route}?request=${Buffer.from(JSON.stringify(request)).toString("base64url")}${rest}`;
}

export function field(page, pointer) {
  return page.locator(`.field[data-pointer="${pointer}"] .control`);
}

export function button(scope, name) {
  return scope.getByRole("button", { name, exact: true });
}

export async function requestOf(page) {
  return JSON.parse(await page.locator("#json").inputValue());
}

export function group(page, name) {
  return page.getByRole("group", { name, exact: true });
}

/** Does something that rolls, and gives what was sent and answered once the page shows it. */
export async function rolling(page, action) {
  const isRoll = (response) => /\/v1\/rulesets\/[^/]+\/[^/]+$/.test(response.url());
  const [response] = await Promise.all([page.waitForResponse(isRoll), action()]);
  await page.locator('#record[aria-busy="false"]').waitFor();
  // The page asks what may follow each roll, beside what the form says.
  const { include, ...sent } = response.request().postDataJSON();
  const others = include.filter((name) => name !== "next");
  return { sent: others.length > 0 ? { ...sent, include: others } : sent, record: await response.json() };
}

export function roll(page) {
  return rolling(page, () => page.locator("#roll").click());
}

/** The faces on the page, in the order in which they were drawn. */
export function facesShown(page) {
  return page
    .locator(".trail .die")
    .evaluateAll((dice) => dice.sort((a, b) => a.dataset.index - b.dataset.index).map((die) => +die.dataset.face));
}

export async function copied(page, name) {
  await page.locator("#toast").evaluate((toast) => toast.replaceChildren());
  await button(page, name).click();
  await page.locator("#toast", { hasText: "copied" }).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}
