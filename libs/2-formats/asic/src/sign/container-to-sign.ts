import { type Content, NotQuick } from '#pki';
import { Container } from '../container.js';
import { entryNameFor } from '../file-names.js';
import { type Kind, kindOf, MEDIA_TYPES } from '../kinds.js';
import { QUICK_BYTES } from '../limits.js';
import { looksLikeZip } from '../zip/read-zip.js';
import { MIMETYPE } from '../zip/write-zip.js';

/** How a document becomes a container. */
export interface Source {
  kind: Kind;
  documentName?: string;
}

/** The document itself, if it is a container of this kind. Any other file goes into a new one. */
export async function containerToSign(
  content: Content,
  { kind, documentName }: Source,
  quick: boolean,
): Promise<Container> {
  const file = content.whole();
  const isZip = looksLikeZip(file);
  if (quick && (isZip || file.length > QUICK_BYTES)) throw new NotQuick();
  const container =
    isZip && (await kindOf(file)) === kind
      ? await Container.open(file)
      : new Container(new Map([[entryNameFor(documentName), { content: file }]]), file.length);
  return withMimetype(container, kind);
}

export function withMimetype(container: Container, kind: Kind): Container {
  const content = container.get(MIMETYPE) ?? Buffer.from(MEDIA_TYPES[kind]);
  return container.put({ name: MIMETYPE, content });
}
