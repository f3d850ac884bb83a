import assert from "node:assert/strict";
import { test } from "node:test";
import { facesShown, PHONE, requestOf, roll, settled, setUp } from "./harness.js";

const { service, open } = await setUp();
const { rulesets } = await service.call("v1/rulesets");

/** Each value that the form should have a control for, as the control would show it. */
function* leaves(value, pointer = "") {
  const plainList = Array.isArray(value) && value.every((item) => typeof item !== "object");
  if (plainList) yield [pointer, value.map((item) => String(item).replaceAll("_", " ").toLowerCase())];
  else if (value === null) yield [pointer, "–"];
  else if (typeof value !== "object") yield [pointer, String(value)];
  else for (const [key, child] of Object.entries(value)) yield* leaves(child, `${pointer}/${key}`);
}

/** What the fields that are not folded away hold. */
function readForm(page) {
  return page.locator("#form .field").evaluateAll((fields) => {
    const read = (field) => {
      if (field.matches(".chips"))
        return [...field.querySelectorAll("li > span > input")].map((chip) => chip.value.toLowerCase());
      const control = field.querySelector(".control");
      return control.type === "checkbox" ? String(control.checked) : control.value;
    };
    const shown = fields.filter((field) => !field.closest("details:not([open])"));
    return Object.fromEntries(shown.map((field) => [field.dataset.pointer, read(field)]));
  });
}

function readCharts(page) {
  return page.locator(".chart").evaluateAll((charts) =>
    charts.map((chart) => ({
      name: chart.dataset.field,
      bars: chart.querySelectorAll(".bar").length,
      marked: [...chart.querySelectorAll(".rolled")].map((bar) => bar.dataset.value),
      caption: chart.querySelector(".fell b")?.textContent,
    })),
  );
}

/** With every fold open: how far the page overflows, the controls that have no name, and text meant for programmers. */
function readFlaws(page) {
  return page.evaluate((width) => {
    for (const fold of document.querySelectorAll("details:not(.figures)")) fold.open = true;
    const controls = [...document.querySelectorAll("input, select, textarea")];
    const nameless = controls.filter((control) => !control.labels[0]?.textContent && !control.ariaLabel);
    const texts = [...document.querySelectorAll("#play :is(p, li, dt, .hint)")].map((element) => element.textContent);
    const raw = texts.filter((text) => /`|\/input\/|send null/.test(text));
    return {
      raw,
      overflow: document.documentElement.scrollWidth - width,
      nameless: nameless.map((one) => one.outerHTML),
    };
  }, PHONE.viewport.width);
}

test("the catalogue has the games", () => {
  assert.ok(rulesets.length >= 28);
});

for (const { id, resolutions } of rulesets) {
  test(`every example of ${id} is filled in, charted and rolled at a phone's width`, async (t) => {
    const ruleset = await service.call(`v1/rulesets/${id}`);
    const page = await open(t, "", PHONE);
    await page.getByLabel("Ruleset", { exact: true }).selectOption(id);
    await settled(page);

    // Every ruleset has the same `dice`.
    for (const name of resolutions.filter((name) => name !== "dice" || id === rulesets[0].id)) {
      await t.test(name, async () => {
        const { example, lead } = ruleset.resolutions[name];
        await page.getByLabel("Resolution", { exact: true }).selectOption(name);
        await settled(page);
        assert.deepEqual(await requestOf(page), example);
        const form = await readForm(page);
        for (const [pointer, value] of leaves(example)) assert.deepEqual(form[pointer], value, pointer);

        const { sent, record } = await roll(page);
        assert.deepEqual(sent, example);
        assert.equal(await page.locator("#record .summary").textContent(), record.summary);
        const texts = record.trail.map((step) => step.text);
        assert.deepEqual(await page.locator(".step .text").allTextContents(), texts);
        assert.deepEqual(await facesShown(page), record.dice);

        const { odds } = await service.call(`v1/rulesets/${id}/${name}/odds`, example);
        for (const { field, by } of lead) if (by) delete odds[field];
        assert.ok((await page.locator(".lead dd").count()) > 0);
        const varying = Object.keys(odds).filter((key) => odds[key].distribution.length > 1);
        const charts = await readCharts(page);
        assert.deepEqual(charts.map((chart) => chart.name).sort(), varying.sort());
        assert.equal(await page.locator(".facts dt").count(), Object.keys(odds).length - varying.length);
        for (const { name, bars, marked, caption } of charts) {
          const value = record.outcome[name] ?? null;
          assert.ok(bars > 0, name);
          if (value === null) assert.equal(caption, "Rolled: None", name);
          else assert.deepEqual(marked, [String(value)], name);
        }

        assert.deepEqual(await readFlaws(page), { raw: [], overflow: 0, nameless: [] });
      });
    }
  });
}
