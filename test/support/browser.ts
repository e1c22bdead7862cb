import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { readFile } from 'node:fs/promises';
import type { AxeResults } from 'axe-core';
import { type BrowserContext, chromium, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 400, height: 800 };

export type Browser = Awaited<ReturnType<typeof startBrowser>>;
export type Cookies = Parameters<BrowserContext['addCookies']>[0];

export interface PageOptions {
  viewport?: typeof DESKTOP;
  /** To begin signed in. */
  cookies?: Cookies;
  /** The error statuses that the test provokes. Chromium logs each such answer as an error. */
  refusals?: number[];
  /** Runs before the page loads. */
  prepare?: (page: Page) => Promise<unknown>;
}

function findChromium() {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const path = folders.map((folder) => join(folder, 'chromium')).find(existsSync);
  if (!path) throw new Error('chromium is not on the PATH.');
  return path;
}

/** One headless Chromium for a test file, whose pages may reach `origin` and nothing else. */
export async function startBrowser(origin: string) {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-gpu', '--disable-quic'],
  });

  /**
   * A page in a profile of its own, closed when the running test ends. That test fails on any
   * console error, uncaught exception, CSP violation, alert or request to another origin.
   */
  async function open(
    path: string,
    { viewport = DESKTOP, cookies = [], refusals = [], prepare }: PageOptions = {},
  ) {
    const context = await browser.newContext({
      baseURL: origin,
      viewport,
      reducedMotion: 'reduce',
    });
    context.setDefaultTimeout(20_000);
    await context.addCookies(cookies);
    const faults: string[] = [];
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });

    await context.route(
      (url) => url.origin !== origin,
      (route) => {
        faults.push(`Request to ${route.request().url()}`);
        return route.abort();
      },
    );
    await context.addInitScript(`addEventListener('securitypolicyviolation', (event) =>
      console.error('CSP violation', event.violatedDirective, event.blockedURI))`);
    context.on('weberror', (error) => faults.push(`Uncaught: ${error.error().stack}`));
    context.on('dialog', (dialog) => {
      faults.push(`Dialog: ${dialog.message()}`);
      void dialog.dismiss();
    });
    context.on('console', (message) => {
      const status = /^Failed to load resource: .* status of (\d+)/.exec(message.text())?.[1];
      if (message.type() === 'error' && !refusals.includes(Number(status))) {
        faults.push(`${message.text()} (${message.location().url})`);
      }
    });

    const page = await context.newPage();
    await prepare?.(page);
    await page.goto(path);
    return page;
  }

  return { open, stop: () => browser.close() };
}

/** No serious or critical finding by axe, and no sideways scroll. */
export async function expectAccessible(page: Page) {
  if (!(await page.evaluate('Boolean(window.axe)'))) {
    // Evaluated, since the policy would refuse a script element.
    const path = createRequire(import.meta.url).resolve('axe-core/axe.min.js');
    await page.evaluate(await readFile(path, 'utf8'));
  }
  // Half-faded text has half its contrast.
  await page.evaluate(`Promise.allSettled(document.getAnimations()
    .filter((each) => each.effect.getComputedTiming().endTime < Infinity)
    .map((each) => each.finished))`);
  const violations = await page.evaluate<AxeResults['violations']>(
    `axe.run({ resultTypes: ['violations'], preload: false }).then((all) => all.violations)`,
  );
  const findings = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  const where = `${page.url()} at ${page.viewportSize()?.width} px`;
  expect(findings, where).toEqual([]);
  const overflow = 'document.documentElement.scrollWidth - document.documentElement.clientWidth';
  expect(await page.evaluate(overflow), `sideways scroll of ${where}`).toBe(0);
}
