import type { X509Certificate } from 'node:crypto';
import { PastLimit } from '../asn1/ber.js';
import type { MayAnswer } from '../revocation/ocsp.js';
import { type Integrity, isIntact } from './integrity.js';
import {
  earliestOf,
  type JudgedTimestamp,
  judgeTimestamp,
  type Setting,
} from './judge-timestamp.js';
import type { Judgement } from './judgement.js';
import { holdsValidationData } from './level.js';
import { joined, type Material } from './material.js';
import { type Reason, reason, verdictOf, worstFirst } from './reasons.js';
import type { SignatureLevel } from './report.js';
import { earliest } from './revocation-checker.js';
import { checkToken, type Stamped } from './timestamp-token.js';
import type { Standing } from './trust.js';

const MAX_TIMESTAMPS = 8;
const MAX_ARCHIVE_TIMESTAMPS = 64;

/** An RFC 3161 token, and what the format's standard says that it must cover. */
export interface Stamp {
  token: Buffer;
  stamped: Stamped;
}

export interface ArchiveStamp extends Stamp {
  /** The validation data that it covers. */
  archived: Material;
}

/** A signature of any format, as far as its certificate, times and level depend on it. */
export interface AnySignature {
  /** Finds the signer's certificate in `pool`, and checks the value and the signed data. */
  check(pool: X509Certificate[]): Integrity;
  /** The validation data in the signature, apart from that in its timestamp tokens. */
  material: Material;
  claimedTime?: Date;
  /** Those that cover the signature value. */
  signatureTimestamps: Stamp[];
  /** Those that cover the signed data, the signature and all earlier timestamps, oldest first. */
  archiveTimestamps?: ArchiveStamp[];
  /** Those that do not cover the value, such as one on the content. They only have to be intact. */
  otherTimestamps?: Stamp[];
}

/** Judges a signature of any format. Pass any error that it throws to `unreadable`. */
export async function judgeSignature(signature: AnySignature, outer: Setting): Promise<Judgement> {
  const { signatureTimestamps, archiveTimestamps = [], otherTimestamps = [] } = signature;
  checkCount(signatureTimestamps, MAX_TIMESTAMPS, 'timestamps');
  checkCount(otherTimestamps, MAX_TIMESTAMPS, 'content timestamps');
  const { trust } = outer;
  const around = { ...outer, material: joined(signature.material, outer.material) };
  const { setting, archives } = await underArchiveTimestamps(archiveTimestamps, around);
  const own: JudgedTimestamp[] = [];
  for (const { token, stamped } of signatureTimestamps) {
    own.push(await judgeTimestamp(token, stamped, setting, 'signature'));
  }
  const timestamps = [...own.filter(({ intact }) => intact), ...setting.covering];
  const provenTime = earliestOf(timestamps, 'provenTime');
  const timestampTime = earliestOf(timestamps, 'timestampTime');
  const telling = timestamps.find((it) => it.timestampTime === (provenTime ?? timestampTime));
  let validationTime = earliest([provenTime, trust.existedAt])!;

  const inTokens = joined(...own.map(({ material }) => material));
  const material = joined(setting.material, inTokens);
  const pool = [...material.certificates, ...trust.anchors];
  const { certificate, reasons } = signature.check(pool);
  let standing = certificate && (await trust.judgeSigner(certificate, material, validationTime));
  // A list that is out of date must not make a signer look expired, revoked or withdrawn.
  const doubted = earliestOnStaleList(timestamps, validationTime);
  if (certificate && doubted && verdictOf(standing!.reasons) !== 'VALID') {
    validationTime = doubted.timestampTime!;
    const then = await trust.judgeSigner(certificate, material, validationTime);
    standing = { ...then, reasons: [...then.reasons, ...doubted.reasons.filter(isStaleList)] };
  }
  const intact = isIntact(reasons);
  const broken = otherTimestamps.filter(
    ({ token, stamped }) =>
      isIntact(checkToken(token, stamped, pool, trust.listed).reasons) === false,
  );
  // A timestamp around the signature covers all that is in it. One inside covers only a part.
  const isInside = archives.some(({ intact }) => intact) && outer.covering.length === 0;
  const archived = joined(setting.archived, inTokens, ...(isInside ? [] : [signature.material]));
  return {
    certificate,
    reasons: [
      ...reasons,
      ...(standing?.reasons ?? []),
      ...[...own, ...archives].flatMap(reasonsFromTimestamp),
      ...broken.map(() => reason('timestamp-broken')),
    ],
    intact,
    trusted: standing && verdictOf(standing.reasons) === 'VALID',
    standing,
    timestampStanding: telling?.standing,
    level:
      standing && intact
        ? levelOf(standing, timestamps, { ...setting, material, archived })
        : undefined,
    claimedTime: signature.claimedTime,
    timestampTime,
    provenTime,
    validationTime,
  };
}

/**
 * Judges a chain of archive timestamps, given oldest first. Returns the setting of whatever all of
 * them cover: a signature, a countersignature or the contents of a container.
 */
export async function underArchiveTimestamps(
  stamps: ArchiveStamp[],
  outer: Setting,
): Promise<{ setting: Setting; archives: JudgedTimestamp[] }> {
  checkCount(stamps, MAX_ARCHIVE_TIMESTAMPS, 'archive timestamps');
  let setting = outer;
  const archives: JudgedTimestamp[] = [];
  // The newest first: each is judged at the time that those after it prove.
  for (const { token, stamped, archived } of stamps.toReversed()) {
    const judged = await judgeTimestamp(token, stamped, setting);
    archives.unshift(judged);
    if (!judged.intact) continue;
    setting = {
      trust: setting.trust,
      material: joined(setting.material, judged.material),
      covering: [judged, ...setting.covering],
      archived: joined(setting.archived, archived),
    };
  }
  return { setting, archives };
}

/** Of the timestamps that would prove an earlier time if their trusted list were current. */
function earliestOnStaleList(
  timestamps: JudgedTimestamp[],
  before: Date,
): JudgedTimestamp | undefined {
  const doubted = timestamps.filter(
    ({ reasons }) =>
      reasons.some(isStaleList) && verdictOf(reasons.filter((it) => !isStaleList(it))) === 'VALID',
  );
  const time = earliestOf(doubted, 'timestampTime');
  return time && time < before ? doubted.find((it) => it.timestampTime === time) : undefined;
}

function isStaleList({ code }: Reason): boolean {
  return code === 'trusted-list-stale';
}

function checkCount(stamps: Stamp[], max: number, what: string): void {
  if (stamps.length > max) throw new PastLimit(`it has more than ${max} ${what}`);
}

/** If a timestamp proves nothing, the signature is judged as if it had none. */
function reasonsFromTimestamp({ provenTime, intact, reasons }: JudgedTimestamp): Reason[] {
  if (provenTime) return [];
  if (intact === false) return [reason('timestamp-broken')];
  const cause = worstFirst(reasons)[0]?.message ?? '';
  return [reason('timestamp-untrusted', `About the timestamp: ${cause}`)];
}

function levelOf(
  signer: Standing,
  [first, ...later]: JudgedTimestamp[],
  { trust, material, covering, archived }: Setting,
): SignatureLevel {
  if (!first?.certificate || !first.timestampTime) return 'B';
  const { certificate: authority, timestampTime: stamped } = first;
  const listed = [signer, first.standing].flatMap((it) => it?.listing ?? []);
  const anchors = [...trust.anchors, ...listed.map(({ anchor }) => anchor)];
  const mayAnswer: MayAnswer | undefined =
    listed[0] && ((outsider) => listed.some((listing) => listing.mayAnswer(outsider)));
  const needsWholeChains = trust.needsWholeChains?.(signer.path[0]) ?? false;
  const terms = { anchors, stamped, mayAnswer, needsWholeChains };
  const isCompleteWith = (data: Material): boolean =>
    holdsValidationData(signer.path[0], authority, joined(data, first.material), terms);
  const isArchived = later.some((timestamp) => covering.includes(timestamp));
  if (isArchived && isCompleteWith(archived)) return 'LTA';
  return isCompleteWith(material) ? 'LT' : 'T';
}
