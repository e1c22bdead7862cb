import { PERMITS, type Certification } from '../../signing/field-lock.js';
import type { ChangeKind } from '../found-signature.js';
import type { NodeId } from '../revisions/structure.js';

const LONGEST_QUOTE = 80;

/** A change, before it is checked against what a particular signature permits. */
export interface Finding {
  kind: ChangeKind;
  description: string;
  /** The lowest certification level that permits it. Higher than all of `PERMITS` if none does. */
  needs: number;
  /** The signatures for which the change, even if not forbidden, is not known to be harmless. */
  doubted?: 'always' | 'if-certified' | 'unless-certified';
  /** The existing field whose value it changes, which a lock may cover. */
  field?: string;
  /** The field or widget that it fills, and whether that had a value. */
  fills?: { node: NodeId; hadValue: boolean };
  /** The field of the signature whose appearance it draws. */
  drawnBy?: string;
}

export function permitted(kind: ChangeKind, under: Certification, description: string): Finding {
  return { kind, description, needs: PERMITS[under] };
}

/**
 * A change that is forbidden if the certification level is below `under`, and otherwise
 * unrecognised.
 */
export function doubtful(kind: ChangeKind, under: Certification, description: string): Finding {
  return { ...permitted(kind, under, description), doubted: 'always' };
}

export function forbidden(kind: ChangeKind, description: string): Finding {
  return { kind, description, needs: Infinity };
}

export function unknown(description: string): Finding {
  return doubtful('other', 'form-filling', description);
}

/** Shortens text from the document, and removes control characters from it. */
export function quote(text: string): string {
  return `"${text.slice(0, LONGEST_QUOTE).replace(/\p{C}/gu, '\ufffd')}"`;
}
