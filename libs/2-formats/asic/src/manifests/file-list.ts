// META-INF/manifest.xml, which lists an ASiC-E container's files as OpenDocument does.
import mime from 'mime/lite';
import { tag, withXml } from '#xml';
import type { Container } from '../container.js';
import { FILE_LIST } from '../file-names.js';
import { MEDIA_TYPES } from '../kinds.js';

const NAMESPACE = 'urn:oasis:names:tc:opendocument:xmlns:manifest:1.0';
export const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';

export function mediaTypeOf(name: string): string {
  return mime.getType(name) ?? 'application/octet-stream';
}

export function writeFileList(names: string[]): string {
  const entry = (path: string, type: string): string =>
    tag('manifest:file-entry', { 'manifest:full-path': path, 'manifest:media-type': type });
  return (
    DECLARATION +
    tag(
      'manifest:manifest',
      { 'xmlns:manifest': NAMESPACE, 'manifest:version': '1.2' },
      entry('/', MEDIA_TYPES.asice),
      ...names.map((name) => entry(name, mediaTypeOf(name))),
    )
  );
}

/** By file name. Validators refuse a signature that states another type than the list does. */
export async function listedTypes(container: Container): Promise<Map<unknown, string | undefined>> {
  const list = container.get(FILE_LIST);
  if (!list) return new Map();
  return withXml(list, ({ root }) => {
    const entries = root.all('file-entry', NAMESPACE);
    return new Map(
      entries.map((it) => [
        it.attribute('full-path', NAMESPACE),
        it.attribute('media-type', NAMESPACE),
      ]),
    );
  });
}
