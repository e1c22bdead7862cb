import { isIntact } from './integrity.js';
import type { Judgement } from './judgement.js';
import { joined, type Material, NO_MATERIAL } from './material.js';
import { verdictOf } from './reasons.js';
import { earliest } from './revocation-checker.js';
import { checkToken, type Stamped } from './timestamp-token.js';
import type { Trust } from './trust.js';

/** A document timestamp covers its validation data, which was therefore fetched just before it. */
const MAX_ANSWER_AGE_MS = { signature: 0, document: 60_000 };

export interface JudgedTimestamp extends Judgement {
  /** What the token itself encloses. */
  material: Material;
}

/** Where a signature or timestamp stands in its document. */
export interface Setting {
  trust: Trust;
  /** The validation data in the document, outside this signature or timestamp. */
  material: Material;
  /** The intact document or archive timestamps that cover it, the oldest first. */
  covering: JudgedTimestamp[];
  /** The part of `material` that the last of them covers. */
  archived: Material;
}

/** The setting of a signature that has nothing around it. */
export function standingAlone(trust: Trust): Setting {
  return { trust, material: NO_MATERIAL, covering: [], archived: NO_MATERIAL };
}

export async function judgeTimestamp(
  token: Buffer,
  stamped: Stamped,
  { trust, material: around, covering }: Setting,
  over: keyof typeof MAX_ANSWER_AGE_MS = 'document',
): Promise<JudgedTimestamp> {
  const pool = [...around.certificates, ...trust.anchors];
  const { certificate, reasons, time, material } = checkToken(token, stamped, pool, trust.listed);
  const intact = isIntact(reasons);
  if (!certificate || !time) return { certificate, reasons, intact, material };

  const provenByLater = earliestOf(covering, 'provenTime');
  const at = earliest([provenByLater, trust.existedAt])!;
  const standing = await trust.judgeAuthority(certificate, time, {
    material: joined(material, around),
    at,
    since: new Date(time.getTime() - MAX_ANSWER_AGE_MS[over]),
  });
  const all = [...reasons, ...standing.reasons];
  return {
    certificate,
    reasons: all,
    intact,
    trusted: verdictOf(standing.reasons) === 'VALID',
    standing,
    timestampTime: time,
    provenTime: verdictOf(all) === 'VALID' ? time : undefined,
    validationTime: at,
    material,
  };
}

export function earliestOf(
  timestamps: Judgement[],
  time: 'provenTime' | 'timestampTime',
): Date | undefined {
  return earliest(timestamps.map((timestamp) => timestamp[time]));
}
