import { verifyDetached } from '#cades';
import { verifyPdf } from '#pades';
import type { Renderer } from '#pdf';
import {
  Trust,
  type TrustContext,
  type VerificationReport,
  type VerificationSubject,
  worstOf,
} from '#pki';

export interface VerificationContext extends TrustContext {
  /** Called only if a later change draws on a page. Without it, such a change is unrecognised. */
  loadRenderer?: () => Promise<Renderer>;
}

/**
 * Judges every signature in a PDF, or a detached one over any file. A PDF that cannot be read
 * throws `PdfRejected`; a signature that cannot be read is an entry. It can compute for seconds
 * without yielding, so run it in a thread with a deadline.
 */
export async function verifyDocument(
  { document, password, signature }: VerificationSubject,
  context: VerificationContext,
): Promise<VerificationReport> {
  const trust = new Trust(context);
  const signatures = signature
    ? await verifyDetached(document, signature, trust)
    : await verifyPdf(document, password, trust, context.loadRenderer);
  const verdicts = signatures.map(({ verdict }) => verdict);
  return { verdict: verdicts.length > 0 ? worstOf(verdicts) : 'UNSIGNED', signatures };
}
