import { createHash } from 'node:crypto';
import { dictOf, PdfRef, PdfString, type PdfValue } from '../syntax/values.js';
import { Writer } from '../syntax/writer.js';
import { placeAt, writeXrefTable } from '../update/write-xref.js';

/** The objects of a PDF that is written from nothing. */
export class NewDocument {
  private readonly objects: PdfValue[] = [];

  add(value: PdfValue): PdfRef {
    return new PdfRef(this.objects.push(value), 0);
  }

  write(catalog: PdfRef, info: PdfRef): Buffer {
    const writer = new Writer();
    writer.text('%PDF-1.7\n%\xe2\xe3\xcf\xd3\n');
    const placed = this.objects.map((value, index) => {
      const ref = new PdfRef(index + 1, 0);
      const entry = placeAt(ref, writer.length);
      writer.object(ref, value);
      return entry;
    });
    const offset = writer.length;
    // From the content, so that a document which is made again is the same file.
    const hash = createHash('sha256').update(writer.toBuffer()).digest();
    const id = new PdfString(hash.subarray(0, 16), 'hex');
    const trailer = dictOf({ Size: placed.length + 1, Root: catalog, Info: info, ID: [id, id] });
    writeXrefTable(writer, placed, trailer);
    writer.text(`startxref\n${offset}\n%%EOF\n`);
    return writer.toBuffer();
  }
}
