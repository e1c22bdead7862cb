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

/** About `size` bytes, with an image on each page. */
export function scannedPdf(pages: number, size: number): Buffer {
  const height = Math.floor(size / pages / ROW);
  const image = streamObject(
    `/Subtype /Image /ColorSpace /DeviceGray /BitsPerComponent 8 /Width ${ROW} /Height ${height}`,
    noise('scan', ROW * height),
  );
  const numbers = Array.from({ length: pages }, (_, index) => 4 + 2 * index);
  const kids = numbers.map((number) => `${number} 0 R`).join(' ');
  return assemblePdf([
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages} /Kids [${kids}] /MediaBox [0 0 595 842] >>`,
    streamObject('', Buffer.from('595 0 0 842 0 0 cm /Scan Do')),
    ...numbers.flatMap((number) => [
      `<< /Type /Page /Parent 2 0 R /Contents 3 0 R /Resources << /XObject << /Scan ${number + 1} 0 R >> >> >>`,
      image,
    ]),
  ]);
}

/** About `size` bytes of fields, which the form lists in an order that jumps all over the file. */
export function scatteredFormPdf(fields: number, size: number): Buffer {
  const indexes = Array.from({ length: fields }, (_, index) => index);
  const refs = indexes.map((index) => `${4 + ((index * 1237) % fields)} 0 R`);
  return onePagePdf({
    catalog: `/AcroForm << /Fields [${refs.join(' ')}] >>`,
    objects: indexes.map((index) => `<< /FT /Tx /T (F${index}) >>`.padEnd(size / fields)),
  });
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

export interface OnePageOptions {
  /** More entries for the catalog (object 1), the page (object 3) and the trailer. */
  catalog?: string;
  page?: string;
  trailer?: string;
  /** Numbered from 4. */
  objects?: (string | Buffer)[];
}

export function onePagePdf(options: OnePageOptions = {}): Buffer {
  const { catalog = '', page = '', trailer, objects = [] } = options;
  return assemblePdf(
    [
      `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
      '<< /Type /Pages /Count 1 /Kids [3 0 R] /MediaBox [0 0 595 842] /Resources << >> >>',
      `<< /Type /Page /Parent 2 0 R ${page} >>`,
      ...objects,
    ],
    trailer,
  );
}

/** Replaces text in a file, with no regard for its offsets. Throws if nothing changed. */
export function replaceText(file: Buffer, pattern: string | RegExp, replacement: string): Buffer {
  const edited = Buffer.from(file.toString('latin1').replace(pattern, replacement), 'latin1');
  if (edited.equals(file)) throw new Error(`${String(pattern)} changed nothing.`);
  return edited;
}

export function startXrefOf(file: Buffer): number {
  return parseInt(file.toString('latin1', file.lastIndexOf('startxref') + 'startxref'.length));
}

/** Appends a revision. `objects` maps "number generation" to a body, or to null to free it. */
export function revise(
  file: Buffer,
  objects: Record<string, string | null>,
  trailer: string,
): Buffer {
  let body = '';
  let table = 'xref\n0 1\n0000000000 65535 f \n';
  for (const [id, value] of Object.entries(objects)) {
    const [number = '', generation = ''] = id.split(' ');
    const offset = String(value === null ? 0 : file.length + body.length).padStart(10, '0');
    table += `${number} 1\n${offset} ${generation.padStart(5, '0')} ${value === null ? 'f' : 'n'} \n`;
    if (value !== null) body += `${id} obj\n${value}\nendobj\n`;
  }
  const end = `trailer\n<< /Root 1 0 R /Prev ${startXrefOf(file)} ${trailer} >>\n`;
  const tail = `${body}${table}${end}startxref\n${file.length + body.length}\n%%EOF\n`;
  return Buffer.concat([file, Buffer.from(tail, 'latin1')]);
}
