import { ListRefused, type TrustedList } from './trusted-list.js';

/** The European list has gained about one a year. */
export const MAX_PIVOTS = 32;

/** What counts of a pivot, or of the list of lists that is held. */
export type Issue = Pick<TrustedList, 'sequence' | 'signer' | 'ownSigners'>;

/** Throws `ListRefused`. Neither a list's age nor that of its signer's certificate refuses it. */
export function checkList(
  { signer, sequence }: Pick<TrustedList, 'signer' | 'sequence'>,
  signers: string[],
  heldSequence = 0,
): void {
  if (!signers.includes(signer.sha256)) {
    throw new ListRefused(
      'signer-unlisted',
      `The list's signer is neither configured nor listed. Its SHA-256 is ${signer.sha256}.`,
    );
  }
  if (sequence < heldSequence) {
    throw new ListRefused(
      'rolled-back',
      `The list has the sequence number ${sequence}, and number ${heldSequence} is already held.`,
    );
  }
}

/**
 * Returns who may sign a list of lists: the configured signers, and those whom the newest accepted
 * issue names. That is the one held, or a later pivot that was signed by someone allowed before it.
 * `loadPivot` returns undefined for a pivot that is missing or refused. It is called only if the
 * list's signer is not yet allowed.
 */
export async function followPivots(
  list: Pick<TrustedList, 'signer' | 'sequence' | 'pivots'>,
  { configured, held }: { configured: string[]; held?: Omit<Issue, 'signer'> },
  loadPivot: (url: string) => Promise<Issue | undefined>,
): Promise<string[]> {
  const allowedBy = (issue: typeof held): string[] => [
    ...new Set([...configured, ...(issue?.ownSigners ?? []).map(({ sha256 }) => sha256)]),
  ];
  if (allowedBy(held).includes(list.signer.sha256)) return allowedBy(held);

  const pivots: Issue[] = [];
  for (const url of list.pivots.slice(0, MAX_PIVOTS)) {
    const pivot = await loadPivot(url);
    if (pivot && pivot.sequence <= list.sequence) pivots.push(pivot);
  }
  let newest = held;
  for (const pivot of pivots.sort((a, b) => a.sequence - b.sequence)) {
    // An older pivot would bring back the signers that have been retired since.
    const isNewer = !newest || pivot.sequence > newest.sequence;
    if (isNewer && allowedBy(newest).includes(pivot.signer.sha256)) newest = pivot;
  }
  return allowedBy(newest);
}
