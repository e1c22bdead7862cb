import { checkList, followPivots, type Issue, ListRefused, type TrustedList } from '#trusted-lists';
import type { StoredList } from './stored-list.js';

export interface Candidate {
  list: TrustedList;
  /** The territory whose pointer it was fetched from. */
  pointedAs?: string;
}

export type LoadPivot = (url: string) => Promise<Issue | undefined>;

/**
 * Throws `ListRefused`, or returns the configured signers that the list's acceptance rests on.
 * There are none for a national list, which rests on its list of lists.
 *
 * @param held The lists of its name that count.
 */
export async function judgeList(
  { list, pointedAs }: Candidate,
  configured: string[],
  held: StoredList[],
  loadPivot: LoadPivot,
): Promise<string[]> {
  const { territory, isListOfLists, signer } = list;
  if (pointedAs && (isListOfLists || territory !== pointedAs)) {
    throw new ListRefused('unreadable', `The address for ${pointedAs} gave ${territory}'s list.`);
  }
  const top = held.find(({ links }) => links);
  if (isListOfLists) return judgeListOfLists(list, configured, top, loadPivot);

  const sequence = held.find((each) => each.territory === territory)?.sequence;
  if (!top && !pointedAs) {
    if (!configured.includes(signer.sha256)) throw unvouched(signer.sha256);
    checkList(list, configured, sequence);
    return [signer.sha256];
  }
  const pointer = top?.links!.pointers.find((each) => each.territory === territory);
  if (!pointer) {
    throw new ListRefused('signer-unlisted', `The list of lists names no list for ${territory}.`);
  }
  checkList(list, pointer.signers, sequence);
  return [];
}

async function judgeListOfLists(
  list: TrustedList,
  configured: string[],
  top: StoredList | undefined,
  loadPivot: LoadPivot,
): Promise<string[]> {
  const reliedOn = new Set(top && [top.signer, ...top.vouchers]);
  const held = top && { sequence: top.sequence, ownSigners: top.links!.ownSigners };
  const allowed = await followPivots(list, { configured, held }, async (url) => {
    const pivot = await loadPivot(url);
    if (pivot) reliedOn.add(pivot.signer.sha256);
    return pivot;
  });
  checkList(list, allowed, top?.sequence);
  if (configured.includes(list.signer.sha256)) return [list.signer.sha256];
  return configured.filter((signer) => reliedOn.has(signer));
}

function unvouched(signer: string): ListRefused {
  return new ListRefused(
    'signer-unlisted',
    `The list's signer is not configured, and no list of lists is held that could name it. Its SHA-256 is ${signer}.`,
  );
}
