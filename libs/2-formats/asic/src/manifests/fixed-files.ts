import { DSIG, withXml } from '#xml';
import type { Container } from '../container.js';
import { readManifests } from './asic-manifest.js';

/** The names of the files that cannot change, since a signature or timestamp lists their digests. */
export async function fixedFiles(container: Container): Promise<Set<string>> {
  const manifests = await readManifests(container);
  const uris = manifests.flatMap(({ references }) => references.map(({ uri }) => uri));
  for (const { content } of container.filesOf('xades')) {
    await withXml(content, ({ signatures }) => {
      const lists = signatures.flatMap((it) => it.all('SignedInfo', DSIG));
      for (const it of lists.flatMap((list) => list.all('Reference'))) {
        uris.push(it.attribute('URI') ?? '');
      }
    });
  }
  return new Set(uris.flatMap((uri) => container.find(uri)?.name ?? []));
}
