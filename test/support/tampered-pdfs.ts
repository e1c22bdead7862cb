import {
  dictOf,
  IncrementalUpdate,
  PdfDocument,
  PdfName,
  PdfStream,
  textString,
  type PdfDict,
  type PdfRef,
} from '#pdf';

const FORGERY = '1 g 0 0 595 842 re f 0 g 72 700 200 20 re f';

export const name = (text: string) => new PdfName(text);

export function stream(content: string, entries: Parameters<typeof dictOf>[0] = {}): PdfStream {
  return new PdfStream(dictOf(entries), () => Buffer.from(content, 'latin1'));
}

/** The file and one more well-formed revision, which holds what `edit` does. */
export function withRevision(
  file: Buffer,
  edit: (update: IncrementalUpdate, document: PdfDocument) => void,
  password?: string,
): Buffer {
  const update = new IncrementalUpdate(new PdfDocument(file, { password }));
  edit(update, update.document);
  return Buffer.concat([file, update.write().toBuffer()]);
}

export function firstPage(document: PdfDocument): PdfRef {
  let node = document.catalog.get('Pages');
  for (let kid; (kid = document.array(document.resolve(node) as PdfDict, 'Kids')[0]);) node = kid;
  return node as PdfRef;
}

/** A field at the top of the form. */
export function fieldNamed(document: PdfDocument, fieldName: string): PdfRef {
  const found = document
    .array(document.dict(document.catalog, 'AcroForm'), 'Fields')
    .find((ref) => {
      const title = document.get(document.resolve(ref) as PdfDict, 'T') as {
        bytes?: Buffer;
      } | null;
      return title?.bytes?.equals(textString(fieldName).bytes);
    });
  if (!found) throw new Error(`The form has no field ${fieldName}.`);
  return found as PdfRef;
}

/** An /AP that paints over whatever lies below. */
export function opaqueAppearance(update: IncrementalUpdate): PdfDict {
  const entries = { Type: name('XObject'), Subtype: name('Form'), BBox: [0, 0, 595, 842] };
  return dictOf({ N: update.add(stream(FORGERY, entries)) });
}

/** Puts an annotation on the first page. */
export function annotate(update: IncrementalUpdate, entries: Parameters<typeof dictOf>[0]): PdfRef {
  const annotation = update.add(dictOf({ Type: name('Annot'), F: 4, ...entries }));
  const page = update.editDict(firstPage(update.document));
  page.set('Annots', [...update.document.array(page, 'Annots'), annotation]);
  return annotation;
}

/** By default a signed byte that no reader minds: the last digit of the header's version. */
export function flippedByte(file: Buffer, at = file.indexOf('%PDF-') + 7): Buffer {
  const copy = Buffer.from(file);
  copy[at]! ^= 1;
  return copy;
}

/** The first page draws something else. */
export function replacedPage(file: Buffer, password?: string): Buffer {
  return withRevision(
    file,
    (update, document) =>
      update.editDict(firstPage(document)).set('Contents', update.add(stream(FORGERY))),
    password,
  );
}

export function addedPage(file: Buffer, password?: string): Buffer {
  return withRevision(
    file,
    (update, document) => {
      const Parent = document.catalog.get('Pages');
      const Contents = update.add(stream(FORGERY));
      const page = dictOf({ Type: name('Page'), Parent, Contents, MediaBox: [0, 0, 595, 842] });
      const tree = update.editDict(Parent);
      tree.set('Kids', [...document.array(tree, 'Kids'), update.add(page)]);
      tree.set('Count', (document.get(tree, 'Count') as number) + 1);
    },
    password,
  );
}

/** An opaque annotation over the whole first page, or over `Rect`. */
export function overlay(file: Buffer, password?: string, Rect = [0, 0, 595, 842]): Buffer {
  return withRevision(
    file,
    (update) => annotate(update, { Subtype: name('Stamp'), Rect, AP: opaqueAppearance(update) }),
    password,
  );
}

export function filledField(file: Buffer, fieldName: string, password?: string): Buffer {
  return withRevision(
    file,
    (update, document) =>
      update
        .editDict(fieldNamed(document, fieldName))
        .set('V', textString('1,000,000'))
        .set('AP', opaqueAppearance(update)),
    password,
  );
}

/**
 * Adds to an unsigned file the text fields `Amount` and `Remarks`, and the empty signature fields
 * `Approval`, which locks `Amount`, and `Witness`.
 */
export function withLockingForm(file: Buffer): Buffer {
  return withRevision(file, (update, document) => {
    const Lock = update.add(
      dictOf({
        Type: name('SigFieldLock'),
        Action: name('Include'),
        Fields: [textString('Amount')],
      }),
    );
    const Fields = Object.entries({
      Amount: { FT: name('Tx'), V: textString('100') },
      Remarks: { FT: name('Tx') },
      Approval: { FT: name('Sig'), Lock },
      Witness: { FT: name('Sig') },
    }).map(([title, entries], row) =>
      annotate(update, {
        Subtype: name('Widget'),
        T: textString(title),
        Rect: [72, 100 + 60 * row, 272, 150 + 60 * row],
        ...entries,
      }),
    );
    update.editDict(document.trailer.get('Root')).set('AcroForm', update.add(dictOf({ Fields })));
  });
}

/** For a file from `withLockingForm` that was signed in `Approval`. */
export function changedLockedField(file: Buffer, password?: string): Buffer {
  return filledField(file, 'Amount', password);
}

/**
 * Rewrites the last /ByteRange in place: by default it stops 10 bytes before /Contents. `resign`
 * is given the bytes then covered and answers a CMS, so that the range is all that is wrong.
 */
export async function byteRangeLeavingBytesOut(
  file: Buffer,
  resign?: (covered: Buffer) => Promise<Buffer>,
  change = ([a, b, c, d]: number[]) => [a!, b! - 10, c!, d!],
): Promise<Buffer> {
  const found = [...file.toString('latin1').matchAll(/\/ByteRange ?(\[([\d ]+)\] *)/dg)].at(-1)!;
  const old = found[2]!.trim().split(/ +/).map(Number);
  const ranges = change(old);
  const copy = Buffer.from(file);
  copy.write(`[${ranges.join(' ')}]`.padEnd(found[1]!.length), found.indices![1]![0], 'latin1');
  if (resign) {
    const parts = ranges.flatMap((start, at) =>
      at % 2 ? [] : copy.subarray(start, start + ranges[at + 1]!),
    );
    const cms = await resign(Buffer.concat(parts));
    copy.write(cms.toString('hex').padEnd(old[2]! - old[1]! - 2, '0'), old[1]! + 1, 'latin1');
  }
  return copy;
}

export function junkAfterEnd(file: Buffer, junk = 'Pay 1,000,000 instead.\n'): Buffer {
  return Buffer.concat([file, Buffer.from(junk, 'latin1')]);
}
