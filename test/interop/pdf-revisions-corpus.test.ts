import { createHash } from 'node:crypto';
import { beforeAll, describe, expect, it } from 'vitest';
import { inspectSignatures, PdfRejected, type FoundSignature } from '#pdf';
import { corpus } from '../support/corpus.js';
import { padesSigner } from '../support/pades-signer.js';
import { replacedPage } from '../support/tampered-pdfs.js';

const objections = ({ byteRangeFault, laterChanges }: FoundSignature) => [
  ...(byteRangeFault ? [byteRangeFault] : []),
  ...laterChanges.filter(({ verdict }) => verdict !== 'permitted'),
];
const labelled = (label: string) => corpus.filter(({ verify }) => verify.startsWith(label));

describe.skipIf(corpus.length === 0)("other programs' files", () => {
  let signer: Awaited<ReturnType<typeof padesSigner>>;
  beforeAll(async () => {
    signer = await padesSigner();
  });

  it.each(labelled('unsigned'))('finds no signature in $file', ({ read }) => {
    expect(inspectSignatures(read())).toEqual([]);
  });

  it.each(labelled('intact'))('has no objection to $file', ({ read, verify }) => {
    const found = inspectSignatures(read());
    expect(`intact:${found.length}`).toBe(verify);
    expect(found.flatMap(objections)).toEqual([]);
  });

  it.each(labelled('invalid'))('finds what is wrong with $file', ({ read }) => {
    const isInvalid = (it: FoundSignature) =>
      it.byteRangeFault ?? it.laterChanges.some(({ verdict }) => verdict === 'forbidden');
    expect(inspectSignatures(read()).some(isInvalid)).toBe(true);
  });

  it.each(corpus.filter(({ sign }) => sign === 'sign'))(
    'permits our second signature on $file, and no new page content',
    async ({ read, password }) => {
      const twice = await signer.sign(await signer.sign(read(), { password }), { password });
      const ours = inspectSignatures(twice, { password }).slice(-2);
      expect(ours.map(objections)).toEqual([[], []]);
      expect(ours[0]!.laterChanges.map(({ kind }) => kind)).toContain('signature');
      const last = inspectSignatures(replacedPage(twice, password), { password }).at(-1)!;
      expect(objections(last)).toMatchObject([{ kind: 'page-content', verdict: 'forbidden' }]);
    },
  );

  it('throws only PdfRejected on any file, whole or with bytes changed', () => {
    for (const { file, read, password, traits } of corpus) {
      const original = read();
      const rounds = traits.some((it) => it.startsWith('signed=')) ? 40 : 1;
      for (let round = 0; round < rounds; round++) {
        const bytes = Buffer.from(original);
        const random = createHash('sha256').update(`${file} ${round}`).digest();
        // Near the end, where the cross-references and the newest objects are.
        if (round > 0) bytes[bytes.length - 1 - (random.readUInt16BE() % 1500)] = random[2]!;
        try {
          inspectSignatures(bytes, { password });
        } catch (error) {
          expect(error, `${file}, round ${round}`).toBeInstanceOf(PdfRejected);
        }
      }
    }
  });
});
