import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { verifyDocument } from '#formats';
import {
  checkList,
  followPivots,
  type HeldList,
  readTrustedList,
  type TrustedList,
} from '#trusted-lists';
import { formatsFolder } from '../support/format-corpus.js';
import { createTestIdentity, type TestIdentity } from '../support/openssl-pki.js';
import { signedList, signerHash, type TestList } from '../support/trusted-list.js';

let [first, second, third]: TestIdentity[] = [];

beforeAll(async () => {
  [first, second, third] = await Promise.all(
    [true, false, false].map((expired) => createTestIdentity({ keyType: 'ec', expired })),
  );
});

describe('reading a list', () => {
  const services = () => [{ certificatePem: second!.rootPem }];

  it('accepts an old list by an expired signer, but no other signer and no rollback', async () => {
    const nextUpdate = new Date('2020-01-01');
    const file = await signedList({ sequence: 7, nextUpdate, services: services() }, first!);
    const list = await readTrustedList(file);
    expect(list).toMatchObject({ territory: 'LU', sequence: 7, serviceCount: 1 });
    expect(() => checkList(list, [signerHash(first!)], 7)).not.toThrow();
    expect(() => checkList(list, [signerHash(second!)])).toThrow(signerHash(first!));
    expect(() => checkList(list, [signerHash(first!)], 8)).toThrow('number 8 is already held');
  });

  it('refuses a list that its signature does not protect', async () => {
    const list = { services: services() };
    const good = String(await signedList(list, first!));
    const other = second!.certificatePem.replace(/-----.*/g, '');
    const cases = {
      'changed after signing': good.replace('Svcstatus/granted', 'Svcstatus/withdrawn'),
      'there is none': good.replace(/<Signature [^]*<\/Signature>/, ''),
      'fits its value': good.replace(/(<X509Data>\s*<X509Certificate>)[^<]*/, `$1${other}`),
      'does not cover the whole list': await signedList(list, first!, { covering: '#scheme' }),
      'weak hash': await signedList(list, first!, { hash: 'sha1' }),
    };
    for (const [cause, file] of Object.entries(cases)) {
      await expect(readTrustedList(Buffer.from(file))).rejects.toMatchObject({
        reason: 'signature-broken',
        message: expect.stringContaining(cause),
      });
    }
  });

  it('reads no service from inside the signature', async () => {
    const providers = /<TrustServiceProviderList>[^]*<\/TrustServiceProviderList>/
      .exec(String(await signedList({ services: services() }, first!)))![0]
      .replace('>', ' xmlns="http://uri.etsi.org/02231/v2#">');
    const file = String(await signedList({}, first!));
    const padded = file.replace('</Signature>', `<Object>${providers}</Object>$&`);
    expect((await readTrustedList(Buffer.from(padded))).serviceCount).toBe(0);
  });

  it('says why a file is not a list', async () => {
    const cases = {
      'not well-formed': '<a>',
      'another kind of XML': '<html/>',
      'version is not 5 or 6': await signedList({ version: 4 }, first!),
    };
    for (const [cause, file] of Object.entries(cases)) {
      await expect(readTrustedList(Buffer.from(file))).rejects.toMatchObject({
        reason: 'unreadable',
        message: expect.stringContaining(cause),
      });
    }
  });
});

it('follows pivots to new signers, and never back to a retired one', async () => {
  const issue = async (signer: TestIdentity, next: TestIdentity, list: TestList) => {
    const pointers = [{ territory: 'EU', url: 'eu.xml', signers: [next] }];
    return readTrustedList(await signedList({ ...list, pointers }, signer));
  };
  const pivots: Record<string, TrustedList> = {
    'old.xml': await issue(first!, second!, { sequence: 1 }),
    'new.xml': await issue(second!, third!, { sequence: 2 }),
  };
  const configured = [signerHash(first!)];
  const allowed = (list: TrustedList, held?: TrustedList) =>
    followPivots(list, { configured, held }, (url) => Promise.resolve(pivots[url]));

  const list = await issue(third!, third!, {
    sequence: 3,
    pivots: ['missing.xml', 'new.xml', 'old.xml'],
  });
  expect(await allowed(list)).toEqual([...configured, signerHash(third!)]);
  expect(await allowed({ ...list, pivots: ['new.xml'] })).toEqual(configured);
  const byRetired = await issue(second!, second!, { sequence: 4, pivots: ['old.xml'] });
  expect(await allowed(byRetired, list)).not.toContain(signerHash(second!));
});

describe.skipIf(!formatsFolder)('the real lists', () => {
  const bytesOf = (file: string) => readFileSync(join(formatsFolder!, file));
  const rowsOf = (table: string) =>
    String(bytesOf(`trusted-lists/${table}`))
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split('\t'));
  const lists = new Map<string, TrustedList>();
  let held: HeldList[];

  beforeAll(async () => {
    for (const [file] of rowsOf('lists.tsv').filter((row) => row[7] === 'yes')) {
      lists.set(file!, await readTrustedList(bytesOf(`trusted-lists/${file}`)));
    }
    held = [...lists.values()]
      .filter(({ sequence, isListOfLists }) => !isListOfLists || sequence === 247)
      .map((list) => ({ ...list, name: 'eu' }));
  });

  it('reads each as the table describes it, and refuses the broken one', async () => {
    for (const row of rowsOf('lists.tsv').filter(([file]) => lists.has(file!))) {
      const [file, role, territory, , sequence, , nextUpdate, , services] = row;
      expect(lists.get(file!)).toMatchObject({
        territory,
        isListOfLists: role !== 'national',
        sequence: Number(sequence),
        nextUpdate: new Date(nextUpdate!).toISOString(),
        serviceCount: Number(services),
        signer: { sha256: row[14] },
      });
      expect(String(lists.get(file!)!.services)).not.toContain('isObscure');
      const { pointers, ownSigners } = lists.get('eu-lotl.xml')!;
      const listed = pointers.find((it) => it.territory === territory)?.signers;
      expect((listed ?? ownSigners.map(({ sha256 }) => sha256)).includes(row[14]!)).toBe(
        row[13]!.includes('eu-lotl.xml'),
      );
    }
    await expect(readTrustedList(bytesOf('trusted-lists/CZ-broken.xml'))).rejects.toMatchObject({
      reason: 'signature-broken',
    });
  });

  it("reaches the list's signer from that of its first pivot", async () => {
    const list = lists.get('eu-lotl.xml')!;
    expect(list.notice).toContain('OJ.C_.2016.233');
    expect(list.pointers).toHaveLength(31);
    const configured = [lists.get('tl-pivot-172-mp.xml')!.signer.sha256];
    const load = (url: string) => Promise.resolve(lists.get(url.split('/').at(-1)!));
    expect(await followPivots(list, { configured }, load)).toContain(list.signer.sha256);
  });

  const verify = async (file: string, now: string) => {
    const context = { trustedRoots: [], trustedLists: held, now: new Date(now) };
    return (await verifyDocument({ document: bytesOf(file) }, context)).signatures;
  };

  it.each([
    ['signed/dss-X-HU_POL-3.xml', 'AdESig-QC', 'undersupervision'],
    ['signed/dss-C-HU_POL-3.p7m', 'QESig', 'undersupervision'],
    ['../pdfs/dss-Signature-P-SK-6.pdf', 'QESig', 'accredited'],
    // The certificate is older than its service's history.
    ['signed/dss-1987-lta.xml', null, 'granted'],
  ])('finds %s valid, with the qualification %s', async (file, qualification, status) => {
    const [entry] = await verify(file, '2019-09-10');
    expect(entry).toMatchObject({ verdict: 'VALID', qualification, trustService: { status } });
  });

  it('asks for newer lists, and not for a new signature, once they are stale', async () => {
    expect(await verify('signed/dss-C-HU_POL-3.p7m', '2026-01-01')).toMatchObject([
      {
        subIndication: 'TRY_LATER',
        reasons: [{ code: 'trusted-list-stale' }, { code: 'timestamp-untrusted' }],
      },
    ]);
  });

  it('finds the service of each signer in the table of pairs', async () => {
    const pairs = rowsOf('pairs.tsv').filter(
      ([, role, , , type]) => role === 'signer' && type === 'CA/QC',
    );
    expect(pairs.length).toBeGreaterThan(8);
    for (const [file, , sha256, list, , , , name] of pairs) {
      const entry = (await verify(file!, '2026-01-01')).find((it) => it.signer?.sha256 === sha256);
      expect(entry, file).toMatchObject({
        trustService: { list: 'eu', territory: list!.slice(0, 2), name },
        trustedListSequence: lists.get(list!)!.sequence,
        qualification: null,
      });
      expect(entry!.verdict).not.toBe('VALID');
    }
  });
});
