import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { readFile } from 'node:fs/promises';
import type { AxeResults } from 'axe-core';
import {
  type Browser as Chromium,
  type BrowserContext,
  chromium,
  type Page,
} from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { CHROMIUM } from '../../scripts/setup/programs.js';

export const DESKTOP = { width: 1280, height: 800 };
export const LAPTOP = { width: 1024, height: 768 };
export const PHONE = { width: 400, height: 800 };

export type Browser = Awaited<ReturnType<typeof startBrowser>>;
export type Cookies = Parameters<BrowserContext['addCookies']>[0];

export interface PageOptions {
  viewport?: typeof DESKTOP;
  /** To begin signed in. */
  cookies?: Cookies;
  /** The error statuses that the test provokes. Chromium logs each such answer as an error. */
  refusals?: number[];
  /** Other faults that the test provokes, such as a lost connection. */
  provoked?: RegExp;
  /** Another origin that the page may visit. */
  elsewhere?: string;
  /** Runs before the page loads. */
  prepare?: (page: Page) => Promise<unknown>;
}

interface WatchedPage {
  page: Page;
  faults: string[];
  refusals: number[];
  elsewhere?: string;
}

function findChromium() {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const path = folders.map((folder) => join(folder, CHROMIUM)).find(existsSync);
  if (!path) throw new Error(`${CHROMIUM} is not on the PATH.`);
  return path;
}

export function launch(onlyHost: string) {
  return chromium.launch({
    executablePath: findChromium(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      // Not by `route`, which would turn the cache off, and with it the cache of compiled scripts.
      `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${onlyHost}`,
    ],
  });
}

/** The PDF that Chromium prints of a page. */
export async function printToPdf(html: string) {
  const browser = await launch('127.0.0.1');
  try {
    const page = await browser.newPage();
    await page.setContent(html);
    return await page.pdf({ tagged: true, outline: true });
  } finally {
    await browser.close();
  }
}

/** One headless Chromium for a test file, whose pages may reach `origin` and nothing else. */
export async function startBrowser(origin: string) {
  const browser = await launch(new URL(origin).hostname);
  /** A new window costs more than most tests do, so each is emptied and used again. */
  const idle: WatchedPage[] = [];

  /**
   * A page with its own cookies and storage, until the running test ends. That test fails on any
   * console error, uncaught exception, CSP violation, alert or request to another origin.
   */
  async function open(
    path: string,
    {
      viewport = DESKTOP,
      cookies = [],
      refusals = [],
      provoked,
      elsewhere,
      prepare,
    }: PageOptions = {},
  ) {
    const watched = idle.pop() ?? (await openWatched(browser, origin));
    const { page, faults } = watched;
    Object.assign(watched, { refusals, elsewhere });
    onTestFinished(async () => {
      await empty(page);
      idle.push(watched);
      expect(faults.splice(0).filter((fault) => !provoked?.test(fault))).toEqual([]);
    });

    await page.setViewportSize(viewport);
    await page.context().addCookies(cookies);
    await prepare?.(page);
    await page.goto(path);
    return page;
  }

  return { open, stop: () => browser.close() };
}

async function openWatched(browser: Chromium, origin: string): Promise<WatchedPage> {
  const context = await browser.newContext({
    baseURL: origin,
    ignoreHTTPSErrors: true,
    viewport: DESKTOP,
    reducedMotion: 'reduce',
  });
  context.setDefaultTimeout(20_000);
  await context.addInitScript(`addEventListener('securitypolicyviolation', (event) =>
    console.error('CSP violation', event.violatedDirective, event.blockedURI))`);
  const watched: WatchedPage = { page: await context.newPage(), faults: [], refusals: [] };
  const { faults } = watched;

  context.on('request', (request) => {
    const isAllowed = [origin, watched.elsewhere].includes(new URL(request.url()).origin);
    if (!isAllowed) faults.push(`Request to ${request.url()}`);
  });
  context.on('weberror', (error) => faults.push(`Uncaught: ${error.error().stack}`));
  context.on('dialog', (dialog) => {
    // A test may leave a page that holds a secret or an edit.
    if (dialog.type() === 'beforeunload') return void dialog.accept();
    faults.push(`Dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  context.on('console', (message) => {
    // Chromium asks for it once `empty` has left the app, which names an icon of its own.
    if (message.location().url === `${origin}/favicon.ico`) return;
    const status = /^Failed to load resource: .* status of (\d+)/.exec(message.text())?.[1];
    if (message.type() === 'error' && !watched.refusals.includes(Number(status))) {
      faults.push(`${message.text()} (${message.location().url})`);
    }
  });
  return watched;
}

/** Leaves for the app's icon, since `about:blank` would end the process and its compiled scripts. */
async function empty(page: Page) {
  await page.goto(await page.evaluate<string>(`document.querySelector('link[rel=icon]').href`));
  await page.evaluate('localStorage.clear(), sessionStorage.clear()');
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await page.context().clearCookies();
  await page.mouse.move(0, 0);
}

/** A rule's findings have its impact, so these could report nothing that counts here. */
const SKIP_LESSER_RULES = `axe.configure({ rules: axe._audit.rules
  .filter(({ impact }) => impact === 'minor' || impact === 'moderate')
  .map(({ id }) => ({ id, enabled: false })) })`;

const TWIN_BUTTONS = `[...document.querySelectorAll('[role=dialog], dialog[open]')].flatMap((dialog) =>
  [...dialog.querySelectorAll('button')]
    .map((button) => button.ariaLabel ?? button.textContent)
    .filter((name, index, names) => names.indexOf(name) < index))`;

/** The tables that are wider than their frame or the window. */
const CUT_TABLES = `[...document.querySelectorAll('table[aria-label]')]
  .filter((table) => table.parentElement.scrollWidth > table.parentElement.clientWidth ||
    table.getBoundingClientRect().right > innerWidth)
  .map((table) => table.ariaLabel)`;

export async function expectWholeTables(page: Page) {
  const message = `cut off in ${page.url()} at ${page.viewportSize()?.width} px`;
  await expect.poll(() => page.evaluate(CUT_TABLES), { message, timeout: 5000 }).toEqual([]);
}

/** No serious or critical finding by axe, no sideways scroll, and no two buttons alike in a dialog. */
export async function expectAccessible(page: Page) {
  if (!(await page.evaluate('Boolean(window.axe)'))) {
    // Evaluated, since the policy would refuse a script element.
    const path = createRequire(import.meta.url).resolve('axe-core/axe.min.js');
    await page.evaluate(`${await readFile(path, 'utf8')};${SKIP_LESSER_RULES}`);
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
  expect(await page.evaluate(TWIN_BUTTONS), `buttons of one name in ${where}`).toEqual([]);
  await expectWholeTables(page);
  const overflow = 'document.documentElement.scrollWidth - document.documentElement.clientWidth';
  expect(await page.evaluate(overflow), `sideways scroll of ${where}`).toBe(0);
}
