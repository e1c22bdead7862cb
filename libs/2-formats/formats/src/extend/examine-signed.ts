import { createHash } from 'node:crypto';
import { type Content, type ReasonCode, type SignatureEntry, type VerificationSubject } from '#pki';
import { type FormatChoice, formatOfSigned, isRejection } from '../registry.js';
import { unwrapBase64 } from '../unwrap-base64.js';
import { trustOf, type VerificationContext } from '../verify-document.js';
import { ExtensionRefused } from './extension-refused.js';

/** What a workspace trusts. */
export type Anchors = Pick<VerificationContext, 'trustedRoots' | 'trustedLists'>;

export interface Examination extends Omit<VerificationSubject, 'document'> {
  anchors: Anchors;
  /** Stands in for the content. */
  document?: Buffer;
  /** The signers who have just gained validation data. It must do whatever a validator trusts. */
  raised?: ExaminedEntry['signer'][];
}

export interface ExaminedEntry extends Pick<SignatureEntry, 'kind' | 'intact' | 'level'> {
  /** The SHA-256 of its certificate, in hex. */
  signer?: string;
  reasons: ReasonCode[];
}

/** Plain JSON, which is stored while the extension waits. */
export interface Examined extends FormatChoice {
  /** Those that an extension reaches. */
  entries: ExaminedEntry[];
}

/** Verifies a file without asking any server. Run it in a thread. */
export async function examineSigned(
  content: Content,
  { anchors, raised = [], document = content.whole(), ...rest }: Examination,
): Promise<Examined> {
  const subject = { ...rest, document };
  if (unwrapBase64(subject) !== subject) {
    throw new ExtensionRefused('signature-unsupported', 'The file is in base64. Decode it first.');
  }
  const { name, verification, fileExtension } = formatOfSigned(subject);
  const trust = trustOf({
    ...anchors,
    now: new Date(),
    needsWholeChains: ({ raw }) => raised.includes(createHash('sha256').update(raw).digest('hex')),
  });
  const { signatures } = await verification!.verify(subject, trust, {}).catch((error: unknown) => {
    if (!isRejection(error) || error.reason !== 'not-a-pdf') throw error;
    throw new ExtensionRefused(
      'unsigned',
      'The file is in none of the formats that hold signatures.',
    );
  });
  if (!fileExtension) {
    throw new ExtensionRefused('signature-unsupported', `A ${name} signature cannot be extended.`);
  }
  const reached = fileExtension.reachable?.(signatures) ?? signatures;
  return {
    format: name,
    packaging: fileExtension.packagingOf(subject).name,
    entries: reached.map(({ kind, intact, level, signer, reasons }) => ({
      kind,
      intact,
      level,
      signer: signer?.sha256,
      reasons: reasons.map(({ code }) => code),
    })),
  };
}
