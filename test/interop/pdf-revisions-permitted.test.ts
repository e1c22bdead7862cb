import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { appendValidationData, embedCms, prepareDocumentTimestamp } from '#pades';
import { dictOf, inspectSignatures, textString } from '#pdf';
import { createTestIdentity } from '../support/openssl-pki.js';
import { padesSigner } from '../support/pades-signer.js';
import { condaValidatorsMissing, pdfsig, qpdfRewrite } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';
import {
  annotate,
  filledField,
  firstPage,
  junkAfterEnd,
  name,
  overlay,
  withLockingForm,
  withRevision,
} from '../support/tampered-pdfs.js';

const appearance = { page: 1, x: 50, y: 50, width: 200, height: 60 };
const data = {
  certificates: [Buffer.from('certificate')],
  ocspResponses: [Buffer.from('answer')],
  crls: [Buffer.from('list')],
};
let sign: Awaited<ReturnType<typeof padesSigner>>['sign'];

/** For each signature, its later changes. */
const changes = (file: Buffer, password?: string) =>
  inspectSignatures(file, { password }).map(
    (it) => it.byteRangeFault ?? it.laterChanges.map(({ verdict, kind }) => `${verdict} ${kind}`),
  );

function archived(file: Buffer, password?: string) {
  const stored = Buffer.concat([file, appendValidationData(file, { password }, data)]);
  const prepared = prepareDocumentTimestamp(stored, { password }, 16);
  return Buffer.concat([stored, embedCms(prepared, Buffer.from(String(file.length)))]);
}

beforeAll(async () => {
  ({ sign } = await padesSigner());
});

it('reports what a signature says, and the ranges that pdfsig finds', async () => {
  const signingTime = new Date('2026-03-04T05:06:07Z');
  const options = { signingTime, reason: 'Geprüft', location: '東京', fieldName: 'Boss' };
  const file = await sign(samplePdf(), { ...options, certify: 'form-filling' });
  const [found] = inspectSignatures(junkAfterEnd(file, '\r\n \0'));
  expect(found).toMatchObject({
    fieldName: 'Boss',
    kind: 'signature',
    subFilter: 'ETSI.CAdES.detached',
    claimedTime: signingTime,
    reason: 'Geprüft',
    location: '東京',
    certification: 'form-filling',
    coversWholeDocument: true,
    laterChanges: [],
  });
  const ranges = found!.byteRanges.map(({ start, length }) => `[${start} - ${start + length}]`);
  expect(await pdfsig(file)).toMatchObject([{ ranges: ranges.join(', ') }]);
});

it('takes an empty signature field for no signature', () => {
  expect(inspectSignatures(withLockingForm(samplePdf()))).toEqual([]);
});

it.each([
  ['a plain file', []],
  ['object streams', ['--object-streams=generate', '--linearize']],
  ['AES-256', ['--encrypt', 'user', 'owner', '256', '--']],
  [
    'RC4',
    ['--object-streams=generate', '--allow-weak-crypto', '--encrypt', 'user', 'owner', '128', '--'],
  ],
])('permits a visible signature, validation data and a timestamp in %s', async (_, options) => {
  const password = 'user';
  const once = await sign(await qpdfRewrite(samplePdf(), options), { password, reason: 'Mine' });
  const file = archived(await sign(once, { password, appearance }), password);
  const longTerm = ['permitted validation-data', 'permitted document-timestamp'];
  expect(changes(file, password)).toEqual([['permitted signature', ...longTerm], longTerm, []]);
  const [first, , last] = inspectSignatures(file, { password });
  expect(first).toMatchObject({ reason: 'Mine', coversWholeDocument: false, securityStore: data });
  expect(file.includes(`<${first!.contents.toString('hex')}>`)).toBe(true);
  expect(last).toMatchObject({ kind: 'document-timestamp', coversWholeDocument: true });
});

it('asks for the password of an encrypted file', async () => {
  const file = await qpdfRewrite(samplePdf(), ['--encrypt', 'user', 'owner', '256', '--']);
  expect(() => inspectSignatures(file)).toThrow(/needs a password/);
});

const note = (file: Buffer) =>
  withRevision(file, (update) => annotate(update, { Subtype: name('Text'), Rect: [0, 0, 20, 20] }));
const retitled = (file: Buffer) =>
  withRevision(file, (update, { trailer }) =>
    update.editDict(trailer.get('Info')).set('Title', textString('New')),
  );

it.each([
  [undefined, 'permitted', 'unrecognised', 'unrecognised'],
  ['annotations', 'permitted', 'permitted', 'permitted'],
  ['form-filling', 'permitted', 'forbidden', 'forbidden'],
  ['no-changes', 'forbidden', 'forbidden', 'forbidden'],
] as const)(
  'holds changes against the certification %s',
  async (certify, filling, notes, stamps) => {
    const withInfo = withRevision(withLockingForm(samplePdf()), (update, { trailer }) =>
      trailer.set('Info', update.add(dictOf({}))),
    );
    const file = await sign(withInfo, { certify, fieldName: 'Approval' });
    expect(changes(filledField(file, 'Remarks'))).toEqual([[`${filling} form-filling`]]);
    expect(changes(retitled(file))).toEqual([[`${filling} metadata`]]);
    expect(changes(note(file))).toEqual([[`${notes} annotations`]]);
    expect(changes(overlay(file, '', [70, 700, 170, 740]))).toEqual([[`${stamps} annotations`]]);
    expect(changes(archived(file))[0]).toEqual([
      'permitted validation-data',
      'permitted document-timestamp',
    ]);
  },
);

it('permits signing in a field that the certifier prepared', async () => {
  const file = await sign(withLockingForm(samplePdf()), { certify: 'form-filling' });
  const witnessed = await sign(file, { fieldName: 'Witness' });
  expect(changes(witnessed)).toEqual([['permitted signature'], []]);
});

it('takes objects that are rewritten or moved, but the same, for no change', async () => {
  const file = withRevision(await sign(samplePdf()), (update, document) => {
    const page = update.editDict(firstPage(document));
    for (const key of ['Contents', 'Resources', 'Annots'])
      page.set(key, update.add(document.get(page, key)));
    update.editDict(document.trailer.get('Root'));
  });
  expect(changes(file)).toEqual([[]]);
});

it('follows 200 signatures on 300 pages within its limits, and keeps each report short', async () => {
  let file = samplePdf({ pages: 300 });
  for (let count = 0; count < 200; count++) file = await sign(file, { fieldName: `S${count}` });
  const found = changes(file);
  expect(found).toHaveLength(200);
  expect(found[0]).toEqual(Array(21).fill('permitted signature'));
  expect(new Set(found.flat())).toEqual(new Set(['permitted signature']));
});

describe.skipIf(condaValidatorsMissing)('pyHanko', () => {
  it.each([
    ['an invisible signature', 'Second'],
    ['a visible signature', '1/50,50,250,110/Second'],
    ['a signature in a prepared field', 'Witness'],
  ])('is recognised when it adds %s', async (_, field) => {
    const cwd = await mkdtemp(join(tmpdir(), 'quillgate-pdf-'));
    onTestFinished(() => rm(cwd, { recursive: true }));
    const { privateKeyPem, chainPem } = await createTestIdentity({ keyType: 'ec' });
    await writeFile(join(cwd, 'key'), privateKeyPem);
    await writeFile(join(cwd, 'cert'), chainPem.slice(0, chainPem.indexOf('-----BEGIN', 1)));
    await writeFile(
      join(cwd, 'in'),
      await sign(withLockingForm(samplePdf()), { fieldName: 'Approval' }),
    );
    const args = `sign addsig --use-pades --field ${field} pemder --no-pass --key key --cert cert in out`;
    const program = resolve('node_modules/.cache/validators/bin/pyhanko');
    await promisify(execFile)(program, args.split(' '), { cwd });
    const [first, second] = changes(await readFile(join(cwd, 'out')));
    expect([first].flat().filter((it) => it !== 'permitted metadata')).toEqual([
      'permitted signature',
    ]);
    expect(second).toEqual([]);
  });
});
