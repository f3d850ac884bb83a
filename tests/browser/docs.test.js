// The API's docs page, under its content security policy.

import { test } from "node:test";
import { button, setUp } from "./harness.js";

const { open } = await setUp();

test("the docs page shows an operation and tries it out", async (t) => {
  const ready = (page) => page.getByText("Probes and metrics").click({ timeout: 120_000 });
  const page = await open(t, "docs/", { ready });
  page.setDefaultTimeout(120_000);
  await page.getByText("Whether the process answers").click();
  await button(page, "Execute").click();
  await page.locator(".live-responses-table", { hasText: '"ok"' }).waitFor();
});
