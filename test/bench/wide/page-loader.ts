import type { Browser } from 'playwright-core';
import { DESKTOP, launch } from '../../support/browser.js';
import type { MemberClient } from '../../support/member-client.js';
import { KB, type Subject } from './subject.js';

/** On loopback, neither a page's weight nor a chain of requests would show. */
const LINE = { offline: false, latency: 40, downloadThroughput: 2.5e6, uploadThroughput: 1.25e6 };

const untilShown = (selector: string) => `new Promise((resolve, reject) => {
  const look = () => document.querySelector(${JSON.stringify(selector)}) && resolve();
  new MutationObserver(look).observe(document, { subtree: true, childList: true, attributes: true });
  setTimeout(() => reject(new Error(document.body.innerText)), 20000);
  look();
})`;

/** Loads pages with an empty cache, over a line of 20 Mbit/s and 40 ms. */
export class PageLoader {
  private browser?: Promise<Browser>;

  constructor(
    private readonly origin: string,
    private readonly member: MemberClient,
  ) {}

  /** The time until the page at `path` has an element that matches `selector`. */
  load(path: string, selector: string): Subject {
    let note = '';
    const make = async () => {
      const { page, traffic } = await this.newPage();
      return async () => {
        await page.goto(this.origin + path, { waitUntil: 'commit' });
        await page.evaluate(untilShown(selector));
        note = `${traffic.requests} requests, ${Math.round(traffic.bytes / KB)} KB`;
      };
    };
    return { browser: { make }, note: () => note };
  }

  /** An open page would go on polling the service. */
  async closePages() {
    for (const context of (await this.browser)?.contexts() ?? []) await context.close();
  }

  async close() {
    await (await this.browser)?.close();
  }

  private async newPage() {
    await this.closePages();
    this.browser ??= launch(new URL(this.origin).hostname);
    const context = await (await this.browser).newContext({ viewport: DESKTOP });
    const cookies = [...this.member.cookies];
    await context.addCookies(cookies.map(([name, value]) => ({ name, value, url: this.origin })));
    const page = await context.newPage();
    const devtools = await context.newCDPSession(page);
    await devtools.send('Network.enable');
    await devtools.send('Network.emulateNetworkConditions', LINE);
    const traffic = { requests: 0, bytes: 0 };
    devtools.on('Network.loadingFinished', ({ encodedDataLength }) => {
      traffic.requests++;
      traffic.bytes += encodedDataLength;
    });
    return { page, traffic };
  }
}
