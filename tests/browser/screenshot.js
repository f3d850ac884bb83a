// Makes the README's picture: node tests/browser/screenshot.js

import { writeFileSync } from "node:fs";
import { crc32, deflateSync } from "node:zlib";
import { link, settled, startBrowser, startService } from "./harness.js";

const request = {
  input: {
    attacker: { name: "Men-at-Arms", stands: 3, clash: 2, attacks: 4, inspired: true, special_rules: ["Cleave 1"] },
    defender: { name: "Raiders", stands: 4, wounds: 4, resolve: 3, defence: 2, special_rules: ["Shield"] },
    facing: "flank",
  },
  label: "Turn 3, at the ford",
};

/** The same pixels in a smaller file: flat colours pack better without the row filters that Chromium uses. */
async function repacked(page, png) {
  const rows = await page.evaluate(async (base64) => {
    const image = new Image();
    image.src = `data:image/png;base64,${base64}`;
    await image.decode();
    const { width, height } = image;
    const canvas = new OffscreenCanvas(width, height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const rgb = (y) => canvas.getImageData(0, y, width, 1).data.filter((_, index) => index % 4 < 3);
    return Array.from({ length: height }, (_, y) => String.fromCharCode(0, ...rgb(y))).join("");
  }, png.toString("base64"));
  const packed = deflateSync(Buffer.from(rows, "latin1"), { level: 9 });
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from("IDAT"), packed, Buffer.alloc(4)]);
  chunk.writeUInt32BE(packed.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  // The first 33 bytes are the header, which says 8-bit RGB, and the last 12 end the file.
  return Buffer.concat([png.subarray(0, 33), chunk, png.subarray(-12)]);
}

const service = await startService();
const browser = await startBrowser();
try {
  const page = await browser.newPage({ viewport: { width: 1400, height: 845 }, colorScheme: "light" });
  await page.goto(service.url + link("conquest-2026/clash", request, "&seed=ford"));
  await settled(page);
  await page.locator(".fell").first().waitFor();
  writeFileSync(new URL("../../docs/playground.png", import.meta.url), await repacked(page, await page.screenshot()));
} finally {
  await browser.close();
  await service.stop();
}
