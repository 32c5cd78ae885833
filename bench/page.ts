import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { ROOT } from '../test/support/paths.js';
import { median } from './measure.js';

/** From choosing a file in a fresh page to the frame that shows its fix. */
export async function timePage(text: string, runs: number): Promise<number> {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
  });
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(join(ROOT, 'dist/playground.html')).href);
    await page.click('#clear');
    await page.waitForSelector('#details', { state: 'hidden' });
    await page.evaluate(`addEventListener('change', () => performance.mark('chosen'), true)`);
    await page.setInputFiles('#file', {
      name: 'tools.json',
      mimeType: 'application/json',
      buffer: Buffer.from(text),
    });
    const shown = await page.waitForFunction(
      () =>
        !document.getElementById('details')!.hidden &&
        performance.measure('shown', 'chosen').duration,
    );
    times.push(Number(await shown.jsonValue()));
    await page.close();
  }
  await browser.close();
  return median(times);
}
