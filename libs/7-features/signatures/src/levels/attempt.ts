import type { StoredDocument } from '../sign/stored-document.js';
import type { BulkyTurn } from './bulky-turn.js';
import type { KeptTimestamps } from './kept-timestamps.js';
import type { SignedLease } from './signed-values.js';

/** What one try to reach a level works with. */
export interface Attempt {
  lease: SignedLease;
  document: StoredDocument;
  timestamps: KeptTimestamps;
  turn: BulkyTurn;
}
