import type { ExtendingFile, ValidationData } from '#pki';
import { keyInfoCertificates, withXml } from '#xml';
import { signatureAround } from '../namespaces.js';
import { raiseXades } from '../raise/raise-xades.js';
import {
  addProperties,
  type Draft,
  type Question,
  type Standing,
} from '../raise/signature-file.js';
import { validationDataIn } from '../read/validation-data.js';
import { propertiesOf } from '../read/xades-signature.js';

/** A signature that is not a part of another. */
export interface Listed {
  /** Among the file's ds:Signature elements. */
  index: number;
  /** What it and its countersignatures hold. */
  known: ValidationData;
}

interface Extension extends Pick<
  ExtendingFile,
  'level' | 'timestamp' | 'signatureData' | 'timestampData'
> {
  /** Calls `inspectXades` on the unchanged file. */
  inspect: (asked: Draft & Question) => Promise<Standing>;
}

export function listXades(file: Buffer, { quick }: { quick?: boolean } = {}): Promise<Listed[]> {
  return withXml(
    file,
    ({ signatures }) =>
      signatures.flatMap((element, index) => {
        if (signatureAround(element)) return [];
        const all = signatures.filter((it) => it === element || it.ancestors.includes(element));
        const unsigned = all.flatMap((it) => propertiesOf(it).unsigned);
        return [{ index, known: validationDataIn(unsigned, all.flatMap(keyInfoCertificates)) }];
      }),
    { quick },
  );
}

/** Returns what takes each of a file's signatures to the level, for `addDrafts`. */
export async function extendXadesSignatures(
  signatures: Listed[],
  { inspect, signatureData, ...means }: Extension,
): Promise<Draft[]> {
  const drafts: Draft[] = [];
  for (const { index: signature, known } of signatures) {
    const added = await raiseXades({
      ...means,
      algorithm: 'SHA-256',
      inspect: (question) => inspect({ ...question, signature }),
      signatureData: (token) => signatureData(token, known.certificates, known),
    });
    if (added) drafts.push({ signature, added });
  }
  return drafts;
}

/** Returns the file with the properties added. No other byte changes, and no signature breaks. */
export async function addDrafts(
  file: Buffer,
  drafts: Draft[],
  access: { quick?: boolean } = {},
): Promise<Buffer> {
  let result = file;
  for (const draft of drafts) result = await addProperties(result, draft, access);
  return result;
}
