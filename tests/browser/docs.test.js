// The API's docs page, under its content security policy.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, setUp } from "./harness.js";

const { open } = await setUp();

const ready = (page) => page.getByText("Probes and metrics").waitFor();

test("the docs page shows an operation and tries it out", async (t) => {
  const page = await open(t, "docs/", { ready });
  await page.getByText("Whether the process answers").click();
  await button(page, "Execute").click();
  await page.locator(".live-responses-table", { hasText: '"ok"' }).waitFor();
});

test("the docs page loads one ruleset's spec when it is chosen, and its example rolls", async (t) => {
  const page = await open(t, "docs/", { ready });
  await page.getByLabel("Select a definition").selectOption({ label: "conquest-2026" });
  await page.locator('[data-path="/v1/rulesets/conquest-2026/clash"]').click();
  await button(page, "Execute").click();
  await page.locator(".live-responses-table", { hasText: '"trail"' }).waitFor();
  const paths = await page.evaluate(() =>
    performance.getEntriesByType("resource").map((entry) => new URL(entry.name).pathname),
  );
  assert.deepEqual(
    paths.filter((path) => path.startsWith("/openapi")),
    ["/openapi/common.json", "/openapi/conquest-2026.json"],
  );
});
