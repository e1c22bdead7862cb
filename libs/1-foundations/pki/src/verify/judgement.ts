import type { X509Certificate } from 'node:crypto';
import { Oid } from '../asn1/oids.js';
import { hashWith } from '../certificates/algorithms.js';
import { describeChain, describeSigner } from './chain-report.js';
import { isBroken } from './integrity.js';
import { type Reason, verdictOf, worstFirst } from './reasons.js';
import type { SignatureEntry, SignatureLevel, SignedDataEntry } from './report.js';
import type { Standing } from './trust.js';

/** What was found about one signature or timestamp, apart from the document's later changes. */
export interface Judgement {
  reasons: Reason[];
  intact?: boolean | null;
  trusted?: boolean;
  certificate?: X509Certificate;
  standing?: Standing;
  /** Of the authority that gave `provenTime`, or else `timestampTime`. */
  timestampStanding?: Standing;
  level?: SignatureLevel;
  claimedTime?: Date;
  timestampTime?: Date;
  provenTime?: Date;
  validationTime?: Date;
}

/** What the file around a signature says about it. */
type Surroundings = {
  [
    Key in
      | 'kind'
      | 'signedData'
      | 'coversWholeDocument'
      | 'laterChanges'
      | 'revisionEnd'
      | 'fieldName'
      | 'subFilter'
      | 'reason'
      | 'location'
      | 'certification'
  ]?: SignatureEntry[Key];
} & { claimedTime?: Date };

export function reportOn(judgement: Judgement, now: Date, found?: Surroundings): SignatureEntry {
  const { reasons, certificate } = judgement;
  const verdict = verdictOf(reasons);
  const listing = judgement.standing?.listing;
  return {
    kind: found?.kind ?? 'signature',
    verdict,
    intact: judgement.intact ?? (isBroken(reasons) ? false : null),
    trusted: judgement.trusted ?? false,
    trustService: listing?.service ?? null,
    trustedListSequence: listing?.sequence ?? null,
    qualification: verdict === 'VALID' ? (listing?.qualification ?? null) : null,
    qualifiedTime: hasQualifiedTime(judgement),
    signedData: found?.signedData ?? [],
    coversWholeDocument: found?.coversWholeDocument ?? true,
    laterChanges: found?.laterChanges ?? [],
    level: judgement.level ?? null,
    signer: certificate ? describeSigner(certificate) : null,
    chain: describeChain(judgement.standing),
    timestampChain: describeChain(judgement.timestampStanding),
    claimedTime: text(judgement.claimedTime ?? found?.claimedTime),
    timestampTime: text(judgement.timestampTime),
    provenTime: text(judgement.provenTime),
    validationTime: (judgement.validationTime ?? now).toISOString(),
    revisionEnd: found?.revisionEnd ?? null,
    fieldName: found?.fieldName ?? null,
    subFilter: found?.subFilter ?? null,
    reason: found?.reason ?? null,
    location: found?.location ?? null,
    certification: found?.certification ?? null,
    reasons: worstFirst(reasons),
  };
}

function hasQualifiedTime({ intact, provenTime, timestampStanding }: Judgement): boolean {
  return Boolean(intact && provenTime) && timestampStanding?.listing?.qualification === 'QTSA';
}

/** For a fault that shows only in what lies around the signature's own file. */
export function withReason(entry: SignatureEntry, added: Reason): SignatureEntry {
  const reasons = worstFirst([...entry.reasons, added]);
  const verdict = verdictOf(reasons);
  const qualification = verdict === 'VALID' ? entry.qualification : null;
  return { ...entry, verdict, qualification, reasons };
}

export function signedDataEntry(name: string | null | undefined, data: Buffer): SignedDataEntry {
  return { name: name ?? null, sha256: hashWith(Oid.sha256, data).toString('hex') };
}

function text(time: Date | undefined): string | null {
  return time?.toISOString() ?? null;
}
