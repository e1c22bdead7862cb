import fc from 'fast-check';
import { expect, it } from 'vitest';
import { BodyTargets } from './body-targets.js';
import { FormReader } from './form-reader.js';

async function read(body: Buffer, type: string, sizes: number[]) {
  const reader = new FormReader(type, new BodyTargets());
  for (let at = 0, turn = 0; at < body.length; turn++) {
    await reader.write(body.subarray(at, (at += sizes[turn % sizes.length]!)));
  }
  return reader.end();
}

it('reads each part whole and in order wherever the body is cut, and refuses one cut short', async () => {
  const file = fc
    .tuple(fc.constantFrom(0, 1, 100, 20_000, 100_000), fc.constantFrom('a', '\r\n-', 'é'))
    .map(([size, fill]) => Buffer.alloc(size, fill));
  const sizes = fc.array(fc.constantFrom(1, 7, 300, 65_536), { maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(fc.array(file, { minLength: 1, maxLength: 5 }), sizes, async (files, cuts) => {
      const sent = new FormData();
      for (const [index, bytes] of files.entries()) {
        sent.append('reference', `${index}`);
        sent.append('file', new File([bytes], `${index}.pdf`));
      }
      const encoded = new Response(sent);
      const type = encoded.headers.get('content-type')!;
      const body = Buffer.from(await encoded.arrayBuffer());
      const form = await read(body, type, [...cuts, 97]);
      expect(form.takeAll('reference')).toEqual(files.map((_, index) => `${index}`));
      expect(form.files.map(({ content }, at) => files[at]!.equals(content as Buffer))).toEqual(
        files.map(() => true),
      );
      await expect(read(body.subarray(0, -20), type, [...cuts, 97])).rejects.toThrow(
        'not a valid multipart form',
      );
    }),
    { numRuns: 60 },
  );
});
