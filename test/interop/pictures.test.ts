import { deflateSync, inflateSync } from 'node:zlib';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { Deadline } from '#lifecycle';
import { PictureFile, Pictures } from '#pictures';
import { unpackPicture } from '../../libs/1-foundations/pdf/src/appearance/image/stamp-picture.js';
import { flatJpeg, noisePng, sampleJpeg, samplePng } from '../support/sample-images.js';

const pictures = new Pictures();
const BOX = { width: 72, height: 72 };
const prepare = (file: Buffer, organizationId = 'org', startBy?: Deadline) =>
  pictures.prepare({ organizationId, field: 'logo', startBy }, new PictureFile(file), BOX);
const plain = (width: number, height: number, background = 'red') =>
  sharp({ create: { width, height, channels: 3, background } });

/** The file with `count` more of the part that `pattern` finds. */
const repeating = (file: Buffer, pattern: RegExp, count: number) =>
  Buffer.from(
    file.toString('latin1').replace(pattern, (part) => part.repeat(count + 1)),
    'latin1',
  );

describe('a picture is refused', () => {
  const secondHeader = { IHDR: [0, 0, 0, 1, 0, 0, 0, 1, 8, 2, 0, 0, 0] };

  it.each<[string, Buffer]>([
    ['neither a PNG nor a JPEG', Buffer.from('Hello')],
    ['HEIC format', Buffer.from('\0\0\0\x18ftypheic\0\0\0\0mif1heic')],
    ['WebP format', Buffer.from('RIFF\x24\0\0\0WEBPVP8 ')],
    ['SVG format', Buffer.from('\ufeff<?xml version="1.0"?>\n<!-- Logo -->\n<svg/>')],
    ['8000 by 7000 pixels', samplePng({ size: [8000, 7000] })],
    ['32,768 pixels a side', samplePng({ size: [32_769, 1] })],
    ['40,000 chunks', repeating(samplePng({ chunks: { tEXt: [] } }), /.{4}tEXt.{4}/s, 40_000)],
    ['damaged', samplePng({ depth: 248 })],
    ['damaged', samplePng({ rows: Buffer.alloc(10) })],
    ['damaged', samplePng({ chunks: secondHeader })],
    ['damaged', repeating(flatJpeg([10]), /\xff\xc0.{11}/s, 1)],
    ['cut off', samplePng().subarray(0, 60)],
    ['cut off', sampleJpeg().subarray(0, -20)],
  ])('with the cause: %s (%#)', async (cause, file) => {
    await expect(prepare(file)).rejects.toThrow(new RegExp(`^logo cannot be drawn.*${cause}`));
  });

  it('for its scans, before they are decoded', async () => {
    const file = await plain(16, 16).jpeg({ progressive: true }).toBuffer();
    const scans = repeating(file, /\xff\xda.*(?=\xff\xd9)/s, 20);
    await expect(prepare(scans)).rejects.toThrow('The limit is 100 scans');
  });

  it('if its turn comes too late', async () => {
    const late = prepare(noisePng(8), 'org', Deadline.in(0));
    await expect(late).rejects.toMatchObject({ details: { reason: 'overloaded' } });
  });
});

it('leaves no other decoder open', async () => {
  await prepare(samplePng());
  const webp = await plain(8, 8).webp().toBuffer();
  await expect(sharp(webp).metadata()).rejects.toThrow('unsupported image format');
});

it("does not read a PNG's compressed notes", async () => {
  const zTXt = [...Buffer.from('Comment\0\0'), ...deflateSync(Buffer.alloc(1000, 'a'))];
  const notes = repeating(samplePng({ chunks: { zTXt } }), /.{4}zTXt.*(?=.{4}IDAT)/s, 500);
  expect(await prepare(notes)).toEqual(await prepare(samplePng()));
});

it('spends few bytes on the colour of ink, and changes no pixel visibly', async () => {
  const pixels = Buffer.alloc(4 * 600 * 600);
  for (let pixel = 0; pixel < 600 * 600; pixel++) {
    const [x, y] = [pixel % 600, Math.floor(pixel / 600)];
    const ink = Math.min(1, Math.max(0, 12 - Math.abs(y - 300 - 250 * Math.sin(x / 40)) / 2));
    pixels.set([x < 300 ? 17 : 238, 34, 68, 255 * ink], 4 * pixel);
  }
  const raw = { width: 600, height: 600, channels: 4 } as const;
  const file = await sharp(pixels, { raw }).png().toBuffer();
  const { colours, transparency } = unpackPicture(await prepare(file));
  expect(colours.length).toBeLessThan(transparency!.alpha.length);

  const exact = await sharp(file).resize(300, 300, { kernel: 'linear' }).raw().toBuffer();
  const errors = inflateSync(colours).map((value, at) => {
    const pixel = 4 * Math.floor(at / 3);
    return Math.ceil((Math.abs(value - exact[pixel + (at % 3)]!) * exact[pixel + 3]!) / 255);
  });
  expect(errors.reduce((most, error) => Math.max(most, error))).toBeLessThanOrEqual(2);
});

it('scales a picture once for a box, and shares nothing between organizations', async () => {
  const file = noisePng(16);
  const [first, second, other] = await Promise.all([
    prepare(file),
    prepare(file),
    prepare(file, 'other'),
  ]);
  expect(second).toBe(first);
  expect(await prepare(file)).toBe(first);
  expect(other).not.toBe(first);
});

it('lets organizations take turns, and a small picture pass the large ones', async () => {
  const large = (colour: string) => plain(3000, 2000, colour).png().toBuffer();
  const files = await Promise.all(['red', 'green', 'blue'].map(large));
  const done: string[] = [];
  const run = (name: string, file: Buffer) => prepare(file, name).then(() => done.push(name));
  await Promise.all([
    ...files.map((file) => run('busy', file)),
    run('quiet', files[0]!),
    run('small', noisePng(16)),
  ]);
  expect(done.filter((name) => name !== 'small')).toEqual(['busy', 'quiet', 'busy', 'busy']);
  expect(done.indexOf('small')).toBeLessThan(done.indexOf('quiet'));
});
