import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { type ReasonCode, VERIFICATION_REASONS } from '#pki';
import { explain } from '#verifications/wording';
import { drawReport } from '../../libs/7-features/verifications/src/report/draw-report.js';
import { appearanceFont } from '../support/pades-signer.js';
import { qpdfCheck } from '../support/pdf-validators.js';
import { textLines } from '../support/rendered-page.js';
import { certificateOf, entryOf, verificationOf } from '../support/verification-sample.js';

const CODES = Object.keys(VERIFICATION_REASONS) as ReasonCode[];
const TIME = '2030-01-01T10:00:00.000Z';
const REVOKED = {
  status: 'revoked',
  source: 'crl',
  embedded: true,
  thisUpdate: '2030-01-02T00:00:00.000Z',
  nextUpdate: null,
  revokedAt: '2030-01-01T12:00:00.000Z',
} as const;
const SERVICE = { list: 'eu', territory: 'DE', provider: 'Example Trust', name: 'CA 1' };

const accountOf = (...entries: Parameters<typeof verificationOf>) =>
  explain(verificationOf(...entries));

describe('the ETSI indication', () => {
  it.each([
    [[], 'TOTAL-PASSED', null],
    [['revoked-after-signing'], 'TOTAL-PASSED', null],
    [['chain-untrusted', 'content-changed'], 'TOTAL-FAILED', 'HASH_FAILURE'],
    [['certificate-revoked', 'change-forbidden'], 'TOTAL-FAILED', 'FORMAT_FAILURE'],
    [['content-covered', 'chain-untrusted'], 'INDETERMINATE', 'NO_CERTIFICATE_CHAIN_FOUND'],
    [['certificate-revoked'], 'INDETERMINATE', 'REVOKED_NO_POE'],
  ] as const)('of %j is %s %s', (codes, indication, subIndication) => {
    expect(entryOf([...codes])).toMatchObject({ indication, subIndication });
  });

  it("tells an issuer's revocation from the signer's", () => {
    const [good, revoked] = [certificateOf('A'), certificateOf('B', { revocation: REVOKED })];
    const of = (...chain: (typeof good)[]) => entryOf(['certificate-revoked'], { chain });
    expect(of(good, revoked).subIndication).toBe('REVOKED_CA_NO_POE');
    expect(of(revoked, good).subIndication).toBe('REVOKED_NO_POE');
  });

  it("fails a signature that is older than its own certificate, but not than an issuer's", () => {
    const [early, late] = [certificateOf('A'), certificateOf('B', { notBefore: '2999-01-01' })];
    const of = (...chain: (typeof early)[]) =>
      entryOf(['certificate-not-yet-valid'], { chain, validationTime: TIME });
    expect([of(late, early), of(early, late)]).toMatchObject([
      { indication: 'TOTAL-FAILED', subIndication: 'NOT_YET_VALID' },
      { indication: 'INDETERMINATE', subIndication: 'OUT_OF_BOUNDS_NO_POE' },
    ]);
  });
});

describe('the wording', () => {
  it('leads with one plain sentence that fits the verdict, for every pair of reasons', () => {
    const leads = {
      VALID: /^This document was signed by “Example Ltd”, and the signature is valid\.$/,
      INDETERMINATE: /^Do not rely on this document yet: its signature could not be [^.]+\.$/,
      INVALID: /^Do not rely on this document: its signature is not valid, because [^.]+\.$/,
    };
    for (const first of CODES) {
      for (const second of CODES) {
        const entry = entryOf([first, second]);
        const { sentence, advice, entries } = accountOf(entry);
        expect(sentence).toMatch(leads[entry.verdict]);
        // The cause that it names is enough for the verdict.
        const alone = [first, second].map((code) => accountOf(entryOf([code])).sentence);
        expect(alone).toContain(sentence);
        const words = [sentence, advice, ...entries[0]!.remarks].join(' ');
        expect(words).not.toMatch(/[a-z][A-Z]|[A-Z]{4}|\w[_=]\w|bytes|revision|undefined/);
      }
    }
  });

  it('names the signature at fault, and takes no timestamp for a signature', () => {
    const stamp = entryOf([], { kind: 'document-timestamp' });
    const entries = [entryOf(['chain-untrusted']), stamp, entryOf(['content-changed'])];
    expect(accountOf(...entries).sentence).toContain('signature 2 of 2 is not valid');
    expect(accountOf(stamp).sentence).toMatch(/^Nobody has signed/);
    expect(accountOf().sentence).toBe('This file has no digital signature.');
  });

  it('vouches for no signer, time or content of a broken signature', () => {
    const broken = { trusted: true, provenTime: TIME, timestampTime: TIME };
    const { facts } = accountOf(entryOf(['content-changed'], broken)).entries[0]!;
    expect(JSON.parse(JSON.stringify(facts))).toEqual({
      'Unconfirmed name': 'Example Ltd',
      'Certificate from': 'Example Root',
      When: 'A timestamp states 2030-01-01 10:00:00 UTC, which is not proven.',
      Covers: 'Nothing that can be relied on.',
    });
    const [weak] = accountOf(entryOf(['algorithm-weak'], { trusted: true })).entries;
    expect(weak!.facts).not.toHaveProperty('Signed by');
  });

  it('calls no change allowed that may be the one that hides content', () => {
    const laterChanges = [{ kind: 'signature', verdict: 'permitted' as const, description: 'A.' }];
    const changes = (...codes: ReasonCode[]) =>
      accountOf(entryOf(codes, { laterChanges })).entries[0]!.facts['Changed later'];
    expect([changes(), changes('content-covered')]).toEqual(['Allowed: A.', 'A.']);
  });

  it.each([
    ['pades', 'PAdES'],
    ['asice', 'ASiC-E'],
  ])('spells the format %s as %s', (format, name) => {
    const { evidence } = accountOf(entryOf([], { format })).entries[0]!;
    expect(evidence.at(-1)!.facts.Format).toBe(name);
  });

  it('does not advise trusting an issuer that its list has withdrawn', () => {
    const trustService = { ...SERVICE, status: 'withdrawn' };
    const { sentence, advice } = accountOf(entryOf(['chain-untrusted'], { trustService }));
    expect(sentence).toContain('did not approve');
    expect(advice).toContain('another certificate');
  });
});

it('makes a PDF with the verdict first and every fact as text, the same each time', async () => {
  const names = ['Ελληνική Εταιρεία', '株式会社サンプル', 'Пример'];
  const chain = [
    certificateOf(names[0]!, { revocation: REVOKED }),
    certificateOf(names[1]!, { trustAnchor: true }),
  ];
  const verification = verificationOf(
    entryOf(['revoked-after-signing'], {
      signer: chain[0],
      chain,
      provenTime: TIME,
      reason: 'Paid) Tj\nSignature 2: Valid\u202e',
      location: 'x'.repeat(1_000_000),
      coversWholeDocument: false,
      revisionEnd: 9876,
      laterChanges: [{ kind: 'metadata', verdict: 'permitted', description: 'A title was set.' }],
      trustService: { ...SERVICE, provider: names[2]!, status: 'granted' },
      trustedListSequence: 4711,
      qualification: 'QESeal',
      qualifiedTime: true,
    }),
  );
  const file = drawReport(verification, appearanceFont);
  const text = textLines(file).join(' ');
  let from = 0;
  for (const fact of [
    `This document was signed by “${names[0]}”`,
    'a qualified electronic seal',
    'No later than 2030-01-01 10:00:00 UTC, as a qualified timestamp',
    'Paid) Tj Signature 2: Valid[U+202E]',
    'its first 9,876 bytes',
    'Allowed: A title was set.',
    'Revoked at 2030-01-01 12:00:00 UTC',
    '(CRL), enclosed in the file',
    names[1]!,
    '4711',
    names[2]!,
    'TOTAL-PASSED',
    verification.document.sha256,
  ]) {
    from = text.indexOf(fact, from);
    expect(from, fact).toBeGreaterThan(0);
  }
  expect(text.length).toBeLessThan(10_000);
  expect(await qpdfCheck(file)).toEqual({ severity: 0, faults: [] });
  expect(drawReport(verification, appearanceFont).equals(file)).toBe(true);
});

it('names every result when there are more details than it has room for', () => {
  const signedData = Array.from({ length: 200 }, () => ({ name: 'a', sha256: 'e'.repeat(64) }));
  const entries = Array.from({ length: 1000 }, (_, at) =>
    entryOf(at < 999 ? [] : ['content-changed'], { format: 'asice', signedData }),
  );
  const file = drawReport(verificationOf(...entries), appearanceFont);
  const pages = Number(/\/Count (\d+)/.exec(file.toString('latin1'))![1]);
  const end = execFileSync('pdftotext', ['-layout', '-f', `${pages - 1}`, '-', '-'], {
    input: file,
  });
  expect(end.toString()).toMatch(/Signature 1000 of 1000 +This signature is not valid/);
  expect(end.toString()).toContain('This report has no room for further details.');
});
