// Opens a report in headless Chromium. It holds the sample study and a scorecard of hostile text.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const HOSTILE = `"><img src=x onerror="document.title='run'"></p><script>document.title='run'</script>\n\nSo 2 + 2 = 5.`;

function example(name: string, ...args: string[]): void {
  execFileSync("cargo", ["run", "--quiet", "--locked", "--example", name, "--", ...args], { cwd: "../.." });
}

function browserPath(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((at) => join(at, name)),
  );
  const path = process.env.CHROMIUM ?? paths.find(existsSync);
  assert.ok(path, "Install Chromium, or set CHROMIUM to its path.");
  return path;
}

test("the report is self-contained, filters, and keeps text as text", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "ct-mcp-report-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "hostile.jsonl"), JSON.stringify({ id: HOSTILE, text: HOSTILE, has_error: true }));
  example("scorecard", "--only-data", "--data", folder, "--out", folder);
  example("study", "replay", "benchmark/recordings/sample", "--include", join(folder, "report.json"), "--out", folder);

  const browser = await chromium.launch({ executablePath: browserPath() });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  const requests: string[] = [];
  const errors: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error.message));
  const url = pathToFileURL(join(folder, "report.html")).href;
  await page.goto(url);

  const numbers = page.locator("section").first();
  const shown = numbers.locator(".item:visible");
  const all = await shown.count();
  assert.ok((await numbers.locator(".card").count()) > 0 && (await numbers.locator(".bar").count()) > 0);
  await numbers.getByLabel("Kind").selectOption("control");
  const controls = await shown.count();
  assert.ok(controls > 0 && controls < all);
  await numbers.getByLabel("Search").fill("PENS");
  assert.equal(await numbers.locator("output").textContent(), `1 of ${all}`);
  await shown.locator("summary").click();
  const [left, right] = await Promise.all([0, 1].map((at) => shown.locator("article").nth(at).boundingBox()));
  assert.ok(left && right && left.y === right.y && left.x < right.x, "answers stand side by side");

  const hostile = page.locator("section").last();
  assert.equal(await hostile.locator(".text").first().textContent(), HOSTILE);
  assert.equal(await hostile.locator("mark").textContent(), "5");
  assert.notEqual(await page.title(), "run");
  assert.deepEqual([requests, errors], [[url], []]);

  await page.setViewportSize({ width: 375, height: 700 });
  assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "it fits a phone");
});
