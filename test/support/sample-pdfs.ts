import { createCipheriv, createHash, randomUUID } from 'node:crypto';

/** Pixels in a row of the padding image. */
const ROW = 256;

export interface SampleOptions {
  /** Shown on every page, in Latin-1. By default it is new on each call, and so is the file. */
  text?: string;
  pages?: number;
  /** Pads the file to about this many bytes, with content that does not compress. */
  size?: number;
}

/** A valid PDF with a classic cross-reference table. The same `text` gives the same bytes. */
export function samplePdf({
  text = randomUUID(),
  pages = 1,
  size = 0,
}: SampleOptions = {}): Buffer {
  const content = `BT /F1 14 Tf 72 720 Td <${Buffer.from(text, 'latin1').toString('hex')}> Tj ET`;
  const kids = Array.from({ length: pages }, (_, index) => `${index + 6} 0 R`);
  const withPadding = (padding: Buffer): Buffer =>
    assemblePdf([
      '<< /Type /Catalog /Pages 2 0 R >>',
      `<< /Type /Pages /Count ${pages} /Kids [${kids.join(' ')}] /MediaBox [0 0 595 842] >>`,
      '<< /Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> ' +
        '/XObject << /Noise 5 0 R >> >>',
      streamObject('', Buffer.from(content)),
      streamObject(
        '/Type /XObject /Subtype /Image /ColorSpace /DeviceGray /BitsPerComponent 8 ' +
          `/Width ${Math.min(padding.length, ROW)} /Height ${Math.ceil(padding.length / ROW)}`,
        padding,
      ),
      ...kids.map(() => '<< /Type /Page /Parent 2 0 R /Resources 3 0 R /Contents 4 0 R >>'),
    ]);
  const bare = withPadding(Buffer.alloc(1));
  const missing = size - bare.length;
  if (missing <= 0) return bare;
  return withPadding(noise(text, missing < ROW ? missing : missing - (missing % ROW)));
}

/** Numbers the objects from 1, which must be the catalog. Text is taken as Latin-1. */
export function assemblePdf(objects: (string | Buffer)[], trailer = ''): Buffer {
  const header = latin1('%PDF-1.7\n%\xe2\xe3\xcf\xd3\n');
  const parts = [header];
  let offset = header.length;
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((body, index) => {
    table += `${String(offset).padStart(10, '0')} 00000 n \n`;
    for (const part of [`${index + 1} 0 obj\n`, body, '\nendobj\n'].map(latin1)) {
      parts.push(part);
      offset += part.length;
    }
  });
  table += `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer}>>\n`;
  return Buffer.concat([...parts, latin1(`${table}startxref\n${offset}\n%%EOF\n`)]);
}

export function streamObject(entries: string, data: Buffer): Buffer {
  const head = `<< ${entries} /Length ${data.length} >>\nstream\n`;
  return Buffer.concat([head, data, '\nendstream'].map(latin1));
}

function noise(seed: string, length: number): Buffer {
  const key = createHash('sha256').update(seed).digest();
  return createCipheriv('aes-256-ctr', key, Buffer.alloc(16)).update(Buffer.alloc(length));
}

function latin1(part: string | Buffer): Buffer {
  return typeof part === 'string' ? Buffer.from(part, 'latin1') : part;
}
