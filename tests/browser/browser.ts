import { existsSync } from "node:fs";
import path from "node:path";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

/** `CHROMIUM`, or the one on PATH. */
export function launchChromium() {
  const executablePath =
    process.env.CHROMIUM ??
    (process.env.PATH ?? "")
      .split(":")
      .flatMap((folder) =>
        ["chromium", "chromium-browser", "google-chrome"].map((name) => path.join(folder, name)),
      )
      .find(existsSync);
  if (!executablePath) throw new Error("Install Chromium, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

/** Gives a function that opens a page. A script error, or a request to anywhere else, fails the test. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  }, 60_000);
  afterAll(() => browser.close());

  return async (url: string, options: BrowserContextOptions = {}) => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
    const faults: string[] = [];
    page.setDefaultTimeout(45_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()),
    );
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== new URL(url).origin) faults.push(request.url());
    });
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return Object.assign(page, {
      /** Polls the texts of all that the selector matches. */
      texts: (selector: string) => expect.poll(() => page.locator(selector).allTextContents()),
      press: (name: string) => page.getByRole("button", { name, exact: true }).click(),
    });
  };
}
