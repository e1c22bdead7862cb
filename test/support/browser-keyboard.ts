import type { Page } from 'playwright-core';
import { expect } from 'vitest';

// Arrow keys, not Tab, move within a group of radios or tabs.
const CONTROLS = `[...document.querySelectorAll('a[href], button, input, select, textarea, summary')]
  .filter((each) => each.checkVisibility({ visibilityProperty: true }))
  .filter((each) => !each.matches(':disabled, [type=radio]:not(:checked), [aria-selected=false]'))
  .filter((each) => !each.closest('[aria-hidden=true]'))`;

/** Presses Tab round the whole page, which must stop at every control. */
export async function expectKeyboardReach(page: Page) {
  const count = await page.evaluate<number>(`{
    window.unreached = new Set(${CONTROLS});
    addEventListener('focusin', (event) => unreached.delete(event.target));
    unreached.size;
  }`);
  expect(count).toBeGreaterThan(0);
  // A date input takes several stops, and leaving the page takes one.
  for (let left = count + 20; left > 0 && (await page.evaluate('unreached.size')); left--) {
    await page.keyboard.press('Tab');
  }
  const missed = '[...unreached].filter((each) => each.isConnected).map((each) => each.outerHTML)';
  expect(await page.evaluate(missed), page.url()).toEqual([]);
}
