import { orDamage, PdfRejected } from '../pdf-rejected.js';
import { decodeStream } from '../streams/decode-stream.js';
import { PdfStream } from '../syntax/values.js';
import type { SecurityStore } from './found-signature.js';
import type { Revision } from './revisions/revision.js';

/** An item that cannot be read is left out: it proves nothing, and harms nothing. */
export function readSecurityStore(revision: Revision): SecurityStore {
  const store = revision.dict(revision.catalog, 'DSS');
  const perSignature = [...(revision.dict(store, 'VRI')?.values() ?? [])].map((it) =>
    revision.dictIn(it),
  );
  const read = (key: string, perSignatureKey: string): Buffer[] => {
    const items = [
      revision.array(store, key),
      ...perSignature.map((it) => revision.array(it, perSignatureKey)),
    ];
    return [...new Set(items.flat().map(revision.resolve))].flatMap((item) => {
      if (!(item instanceof PdfStream)) return [];
      const data = orDamage(() => decodeStream(item, revision.resolve, revision.budget));
      return data instanceof PdfRejected ? [] : [Buffer.from(data)];
    });
  };
  return {
    certificates: read('Certs', 'Cert'),
    ocspResponses: read('OCSPs', 'OCSP'),
    crls: read('CRLs', 'CRL'),
  };
}
