import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser, type BrowserContextOptions } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { ROOT } from '../support/paths.js';

const PAGE = pathToFileURL(join(ROOT, 'dist/playground.html')).href;

const executablePath =
  process.env.CHROMIUM ??
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) =>
      ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)),
    )
    .find(existsSync);

export const hasBrowser = executablePath !== undefined;
if (!hasBrowser) {
  const why = 'there is no chromium on the PATH, and CHROMIUM names none';
  if (process.env.CI) throw new Error(`The page cannot be tested: ${why}.`);
  // The console of a file whose tests are all skipped is not shown.
  process.stderr.write(`SKIPPING the tests of the page: ${why}.\n`);
}

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

export const launchedBrowser = () => (browser ??= chromium.launch({ executablePath }));

/** Opens the page from disk. The test fails if the page requests, logs or throws anything. */
export async function openPage(options: BrowserContextOptions = {}) {
  const permissions = ['clipboard-read', 'clipboard-write'];
  const page = await (await launchedBrowser()).newPage({ permissions, ...options });
  const events: string[] = [];
  page.on('request', (request) => events.push(request.url()));
  page.on('console', (message) => events.push(message.text()));
  page.on('pageerror', (error) => events.push(String(error)));
  onTestFinished(async () => {
    await page.close();
    expect(events).toEqual([PAGE]);
  });
  await page.goto(PAGE);

  const button = (name: string) => page.getByRole('button', { name, exact: true });
  return {
    page,
    button,
    /** Waits until the text of an element matches. */
    shows: (selector: string, text: string | RegExp) =>
      expect.poll(() => page.textContent(selector), { timeout: 20_000 }).toMatch(text),
    /** Waits until the editor holds this text, which must be short enough to be drawn whole. */
    holds: (text: string) =>
      expect
        .poll(async () => (await page.locator('#source .cm-line').allTextContents()).join('\n'), {
          timeout: 20_000,
        })
        .toBe(text),
    paste: async (text: string) => {
      await page.evaluate((value) => navigator.clipboard.writeText(value), text);
      await page.focus('#source');
      await page.keyboard.press('ControlOrMeta+a');
      await page.keyboard.press('ControlOrMeta+v');
    },
    copied: async () => {
      await button('Copy the result').click();
      await page.getByText('Copied').waitFor();
      return page.evaluate(() => navigator.clipboard.readText());
    },
  };
}
