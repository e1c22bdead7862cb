import {
  type Cms,
  type EnclosedContent,
  type Findings,
  NoSigner,
  PastLimit,
  readCms,
  reason,
  reportOn,
  type SignatureEntry,
  standingAlone,
  type Trust,
  unreadable,
  type VerificationSubject,
  withReason,
} from '#pki';
import { decoded, isPadding, looksLikeCms } from '../encodings.js';
import { judgeCms } from './judge-cms.js';

const MAX_ENVELOPES = 16;
const EXTENSION = /(?<=.)\.p7[ms]$/i;

/** Judges a .p7m and those nested in it. Its content is the innermost that is signed intact. */
export async function verifyEnveloping(
  { document, name }: VerificationSubject,
  outermost: Trust,
): Promise<Findings> {
  let trust = outermost;
  const signatures: SignatureEntry[] = [];
  let signed: EnclosedContent | undefined;
  let file: EnclosedContent = { name: name ?? null, content: document };
  for (let depth = 1; looksLikeCms(file.content); depth++) {
    const { entries, enclosed } = await open(file, depth, trust);
    signatures.unshift(...entries);
    if (!enclosed) return { signatures, contents: signed && [signed] };
    file = signed = enclosed;
    // A timestamp covers only a signature's value, and an untrusted key can be made to fit any value.
    for (const { kind, verdict, provenTime } of entries) {
      if (kind === 'signature' && verdict === 'VALID' && provenTime)
        trust = trust.provenAt(new Date(provenTime));
    }
  }
  return { signatures, contents: [file], inner: file, innerExistedAt: trust.existedAt };
}

async function open(
  file: EnclosedContent,
  depth: number,
  trust: Trust,
): Promise<{ entries: SignatureEntry[]; enclosed?: EnclosedContent }> {
  const { bytes, rest } = decoded(file.content);
  let cms: Cms;
  try {
    if (depth > MAX_ENVELOPES)
      throw new PastLimit(`it nests more than ${MAX_ENVELOPES} signed files`);
    cms = readCms(bytes);
  } catch (error) {
    return {
      entries:
        error instanceof NoSigner ? [] : [reportOn({ reasons: [unreadable(error)] }, trust.now)],
    };
  }
  const { content } = cms.signers[0]!;
  if (!content) return { entries: withoutContent(cms, trust.now) };

  const name = file.name && EXTENSION.test(file.name) ? file.name.replace(EXTENSION, '') : null;
  const entries = await judgeCms(cms, content, standingAlone(trust), name);
  const isSigned = entries.some(({ kind, intact }) => kind === 'signature' && intact);
  const enclosed = isSigned ? { name, content } : undefined;
  if (isPadding(rest) && isPadding(bytes.subarray(cms.size))) return { entries, enclosed };
  // A PDF viewer opens a .p7m too, and would show a revision that follows the signature.
  const appended = reason('content-unsigned', 'Data follows the signature.');
  return {
    entries: entries.map((entry) => withReason({ ...entry, coversWholeDocument: false }, appended)),
    enclosed,
  };
}

function withoutContent({ signers }: Cms, now: Date): SignatureEntry[] {
  return signers.map(() =>
    reportOn({ reasons: [reason('content-missing')] }, now, { coversWholeDocument: false }),
  );
}
