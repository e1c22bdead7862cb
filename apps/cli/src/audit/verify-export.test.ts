import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { verifyExport } from './verify-export.js';

const sha256 = (data: string | Buffer) => createHash('sha256').update(data).digest('hex');
const [ours, theirs] = [generateKeyPairSync('ed25519'), generateKeyPairSync('ed25519')];
const pemOf = (keys: typeof ours) => keys.publicKey.export({ type: 'spki', format: 'pem' });
const printOf = (keys: typeof ours) =>
  sha256(keys.publicKey.export({ type: 'spki', format: 'der' }));

function chainOf(names: string[], organizationId = 'org_a') {
  let hash = '';
  return names.map((name) => {
    const event = JSON.stringify({ organizationId, name });
    return JSON.stringify({ event, hash: (hash = sha256(hash + event)) });
  });
}

function headOf(lines: string[], keys = ours) {
  const { hash } = JSON.parse(lines.at(-1)!);
  const signedAt = '2026-01-31T09:30:00.000Z';
  const text = `quillgate audit head\norg_a\n${lines.length}\n${hash}\n${signedAt}\n`;
  const signature = sign(null, Buffer.from(text), keys.privateKey).toString('base64');
  const key = { publicKey: pemOf(keys), fingerprint: printOf(keys) };
  return { organizationId: 'org_a', count: lines.length, hash, signedAt, signature, ...key };
}

// The third is longer than a read, so that a character lies across two.
const NAMES = ['one', 'two\u2028', '語'.repeat(100_000), 'four'];
const LINES = chainOf(NAMES);
const [A, B, C, D] = LINES as [string, string, string, string];

let folder: string;
beforeAll(async () => void (folder = await mkdtemp(join(tmpdir(), 'audit-'))));
afterAll(() => rm(folder, { recursive: true }));

async function saved(name: string, text: string | Buffer) {
  await writeFile(join(folder, name), text);
  return join(folder, name);
}

async function check(lines: string[] | string, head: object = headOf(LINES), key?: string) {
  const file = await saved('export', Array.isArray(lines) ? lines.join('\n') : lines);
  return verifyExport(file, { head: await saved('head', JSON.stringify(head)), key });
}

it('accepts an export, also after an editor has saved it', async () => {
  expect(await check(LINES)).toMatch(/first 4 of 4 events of org_a.*Pass --key/s);
  expect(await check(`\uFEFF${LINES.join('\r\n')}\r\n\r\n`)).toContain('4 of 4');
});

it('accepts one that goes on past the head, and still checks the rest', async () => {
  expect(await check(LINES, headOf([A, B]))).toMatch(/first 2 of 4.*only a newer head/s);
  await expect(check([A, B, D], headOf([A, B]))).rejects.toThrow('Line 3 does not match');
});

it.each([
  ['changed', [A, B.replace('two', 'too'), C, D], 'Line 2 does not match'],
  ['removed', [A, C, D], 'Line 2 does not match'],
  ['removed at the start', [B, C, D], 'Line 1 does not match'],
  ['reordered', [A, B, D, C], 'Line 3 does not match'],
  ['repeated', [A, B, B, C, D], 'Line 3 does not match'],
  ['blanked', [A, '', B, C, D], 'Line 2 is empty'],
  ['given a field', [A, B.replace('{', '{"note":1,'), C, D], 'Line 2 is cut short, or is not'],
  ['cut within', [A, B, C, D.slice(0, -9)], 'Line 4 is cut short'],
  ['cut off', [A, B, C], 'Line 4 is missing'],
  ['all gone', [], 'Line 1 is missing'],
  ['hashed anew', chainOf(NAMES.with(1, 'too')), "Line 4 does not have the head's hash"],
  ["another organization's", chainOf(NAMES, 'org_b'), 'Line 1 is of another organization, org_b'],
  ['endless', [A, 'x'.repeat(9 * 2 ** 20)], 'line 2 is too long'],
])('names the first line that was %s', async (_, lines, message) => {
  await expect(check(lines)).rejects.toThrow(message);
});

it('refuses a head in which anything was changed', async () => {
  const { count, hash } = headOf([A, B]);
  for (const change of [
    { count, hash },
    { count },
    { organizationId: 'org_b' },
    { signedAt: '2026-02-01T09:30:00.000Z' },
    { signature: '' },
    { publicKey: pemOf(theirs), fingerprint: printOf(theirs) },
  ]) {
    await expect(check(LINES, { ...headOf(LINES), ...change })).rejects.toThrow(
      'signature is wrong',
    );
  }
  const posing = { ...headOf(LINES, theirs), fingerprint: printOf(ours) };
  await expect(check(LINES, posing)).rejects.toThrow('The head is forged');
  await expect(check(LINES, {})).rejects.toThrow('is not a head');
});

it('refuses a head by another key than the pinned one', async () => {
  for (const key of [
    printOf(ours)
      .toUpperCase()
      .replace(/..(?!$)/g, '$&:'),
    await saved('key.pem', pemOf(ours)),
    await saved('earlier.json', JSON.stringify(headOf([A]))),
  ]) {
    expect(await check(LINES, headOf(LINES), key)).toContain('signed with the given key');
    await expect(check(LINES, headOf(LINES, theirs), key)).rejects.toThrow('The head is forged');
  }
  await expect(check(LINES, headOf(LINES), '')).rejects.toThrow('Cannot read');
  await expect(check(LINES, headOf(LINES), await saved('no', 'no'))).rejects.toThrow('public key');
});
