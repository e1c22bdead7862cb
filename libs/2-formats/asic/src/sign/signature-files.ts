import { takesSigner, withSigner } from '#cades';
import { type Cms, readCms } from '#pki';
import { checkStillValid } from '#xades';
import { DSIG, fillSlot, slotIn, tag, withXml } from '#xml';
import { damaged, unchangeable } from '../container-rejected.js';
import type { InnerFormat } from '../kinds.js';
import { ASIC } from '../manifests/asic-manifest.js';
import { DECLARATION } from '../manifests/file-list.js';

/** A file with this signature, after those of `earlier`. A XAdES signature is a bare element. */
export async function signatureFile(
  format: InnerFormat,
  signature: Buffer,
  earlier?: Buffer,
): Promise<Buffer> {
  if (format === 'cades') return earlier ? withSigner(joinableCms(earlier), signature) : signature;
  const markup = signature.toString('latin1');
  if (earlier) return withXadesSignature(earlier, markup);
  return Buffer.from(DECLARATION + tag('asic:XAdESSignatures', { 'xmlns:asic': ASIC }, markup));
}

export async function checkJoinable(format: InnerFormat, earlier: Buffer): Promise<void> {
  if (format === 'cades') joinableCms(earlier);
  else await withXadesSignature(earlier, tag('ds:Signature', { 'xmlns:ds': DSIG }));
}

function withXadesSignature(file: Buffer, markup: string): Promise<Buffer> {
  return withXml(file, (document) => {
    const { root } = document;
    if (root.is(DSIG, 'Signature')) throw unchangeable('its signature file holds one signature');
    const result = fillSlot(file, slotIn(root, 'last'), markup);
    const after = document.parseOther(result);
    checkStillValid(document, after, after.root.children.at(-1));
    return result;
  });
}

function joinableCms(file: Buffer): Cms {
  let cms: Cms;
  try {
    cms = readCms(file);
  } catch {
    throw damaged('its signature file cannot be read');
  }
  if (!takesSigner(cms)) throw unchangeable('its signature file takes no further signer');
  return cms;
}
