import { readFile } from 'node:fs/promises';
import type { Locator, Page } from 'playwright-core';

type Scope = Page | Locator;
export const button = (scope: Scope, name: string) =>
  scope.getByRole('button', { name, exact: true });
export const field = (scope: Scope, label: string) => scope.getByLabel(label, { exact: true });
export const row = (page: Page, hasText: string) => page.getByRole('row').filter({ hasText });
export const sees = (scope: Scope, text: string | RegExp) =>
  scope.getByText(text).first().waitFor();

export async function choose(page: Page, scope: Scope, action: string) {
  await scope.getByRole('button', { name: /^Actions for/ }).click();
  await page.getByRole('menuitem', { name: action, exact: true }).click();
}

/** Submits the open dialog, and waits until it has closed. */
export async function confirm(page: Page, label: string) {
  const submit = button(page.getByRole('dialog'), label);
  await submit.click();
  await submit.waitFor({ state: 'detached' });
}

export async function takeSecret(page: Page) {
  const secret = await page.locator('[data-secret]').innerText();
  await confirm(page, 'Done');
  return secret;
}

export async function pick(page: Page, picker: Locator, name: string, buffer: Buffer) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), picker.press('Enter')]);
  await chooser.setFiles({ name, buffer, mimeType: 'application/octet-stream' });
}

export async function drop(page: Page, zone: Locator, name: string, bytes: Buffer) {
  const dataTransfer = await page.evaluateHandle(`{
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array([${bytes.join()}])], ${JSON.stringify(name)}));
    transfer;
  }`);
  await zone.dispatchEvent('drop', { dataTransfer });
}

export async function download(page: Page, trigger = button(page, 'Download')) {
  const [saved] = await Promise.all([page.waitForEvent('download'), trigger.click()]);
  return { name: saved.suggestedFilename(), bytes: await readFile(await saved.path()) };
}

/** The service acts on the next POST to `path`, but its answer never arrives. */
export async function loseAnswer(page: Page, path: string) {
  await page.evaluate(`{
    const real = fetch;
    window.fetch = async (url, init) => {
      const response = await real(url, init);
      if (init.method !== 'POST' || url.pathname !== '${path}') return response;
      window.fetch = real;
      throw new TypeError('Failed to fetch');
    };
  }`);
}
