import { describe, expect, it } from 'vitest';
import { verifyDocument } from '#formats';
import { formatCorpus, formatsFolder } from '../support/format-corpus.js';

const verify = (document: Buffer) =>
  verifyDocument({ document }, { trustedRoots: [], now: new Date(), includeContent: true });
const codesOf = ({ signatures }: Awaited<ReturnType<typeof verify>>) =>
  signatures.flatMap(({ reasons }) => reasons.map(({ code }) => code));

describe.runIf(formatsFolder)("other people's JAdES files", () => {
  it.each(formatCorpus('jades'))('judges $file', async ({ read, signatures, intact, traits }) => {
    const report = await verify(read());
    expect(report.signatures).toMatchObject(
      Array(signatures).fill({ format: 'jades', intact, claimedTime: expect.any(String) }),
    );
    expect(codesOf(report)).not.toContain('timestamp-broken');
    expect(report.contents).toHaveLength(intact ? 1 : 0);
    if (intact) {
      const levels = traits.filter((it) => it.startsWith('level-'));
      expect(report.signatures.map(({ level }) => `level-${level}`)).toEqual(levels);
    }
  });

  const archived = formatCorpus('jades').filter(({ traits }) => traits.includes('level-LTA'));
  it.each(archived)('recomputes the archive timestamp of $file', async ({ read }) => {
    const file = JSON.parse(read().toString());
    const { etsiU } = (file.signatures?.at(-1) ?? file).header;
    [etsiU[1], etsiU[2]] = [etsiU[2], etsiU[1]];
    expect(codesOf(await verify(Buffer.from(JSON.stringify(file))))).toContain('timestamp-broken');
  });
});
