import {
  type EnclosedContent,
  etsiStatusOf,
  type SignatureReport,
  Trust,
  type TrustContext,
  type VerificationReport,
  type VerificationSubject,
  worstOf,
} from '#pki';
import { type HeldList, ListedServices } from '#trusted-lists';
import { formatOfSigned, isRejection, type VerificationTools } from './registry.js';
import { unwrapBase64 } from './unwrap-base64.js';

export type VerificationContext = Omit<TrustContext, 'listed'> &
  VerificationTools & { trustedLists?: HeldList[]; includeContent?: boolean };

/**
 * Judges every signature in a file, or a detached signature over it. If the file cannot be read,
 * this throws an error for which `isRejection` holds. A signature that cannot be read is an entry
 * in the report. It can compute for seconds without yielding, so run it in a thread with a deadline.
 */
export async function verifyDocument(
  subject: VerificationSubject,
  context: VerificationContext,
): Promise<VerificationReport & { contents?: EnclosedContent[] }> {
  const { signatures, contents = [] } = await examine(
    unwrapBase64(subject),
    trustOf(context),
    context,
  );
  const verdicts = signatures.map(({ verdict }) => verdict);
  return {
    verdict: verdicts.length > 0 ? worstOf(verdicts) : 'UNSIGNED',
    signatures,
    ...(context.includeContent && { contents }),
  };
}

export function trustOf(context: VerificationContext): Trust {
  const { trustedLists = [], now } = context;
  const listed = trustedLists.length > 0 ? new ListedServices(trustedLists, now) : undefined;
  return new Trust({ ...context, listed });
}

async function examine(
  subject: VerificationSubject,
  trust: Trust,
  tools: VerificationTools,
): Promise<{ signatures: SignatureReport[]; contents?: EnclosedContent[] }> {
  const { name, verification } = formatOfSigned(subject);
  const {
    signatures,
    contents,
    inner,
    innerExistedAt = trust.existedAt,
  } = await verification!.verify(subject, trust, tools);
  const reports = signatures.map((entry) => ({ format: name, ...entry, ...etsiStatusOf(entry) }));
  if (!inner) return { signatures: reports, contents };
  try {
    const enclosed = { ...subject, document: inner.content, name: inner.name ?? undefined };
    return {
      signatures: [
        ...(await examine(enclosed, trust.provenAt(innerExistedAt), tools)).signatures,
        ...reports,
      ],
      contents,
    };
  } catch (error) {
    // Any file can be signed, also one that no format reads.
    if (!isRejection(error)) throw error;
    return { signatures: reports, contents };
  }
}
