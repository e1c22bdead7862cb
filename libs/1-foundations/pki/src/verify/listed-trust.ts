import type { X509Certificate } from 'node:crypto';
import type { MayAnswer } from '../revocation/ocsp.js';
import { buildPaths, type Path } from './build-paths.js';
import type { Use } from './judge-path.js';
import type { Reason } from './reasons.js';

export const QUALIFICATIONS = ['QESig', 'QESeal', 'AdESig-QC', 'AdESeal-QC', 'QTSA'] as const;

export type Qualification = (typeof QUALIFICATIONS)[number];

export interface TrustService {
  /** The configured name of the list. */
  list: string;
  territory: string;
  provider: string;
  name: string;
  /** At the time that counts, such as `granted` or `withdrawn`. */
  status: string;
}

/** The services on the trusted lists that a workspace names. */
export interface ListedTrust {
  /** The services' certificates with this subject, and perhaps a few others. */
  certificatesOf(subject: string): X509Certificate[];
  /** The timestamp services' certificates with this serial number or key identifier, likewise. */
  authoritiesWithId(id: Buffer): X509Certificate[];
  /** What the services of these anchors say about the leaf, the most favourable first. */
  listingsFor(question: ListingQuestion, anchors: X509Certificate[]): Listing[];
}

export interface ListingQuestion {
  leaf: X509Certificate;
  use: Use;
  /** The time that counts. */
  at: Date;
  /** The time that a timestamp states. */
  stated?: Date;
}

export interface Listing {
  anchor: X509Certificate;
  service: TrustService;
  sequence: number;
  /** Whether its status at the time that counts makes the service a trust anchor. */
  isInForce: boolean;
  /** Why the service cannot be relied on. */
  reasons: Reason[];
  /** Accepts the OCSP responders that the list has for the same provider. */
  mayAnswer: MayAnswer;
  /** It holds only if the path to the anchor is valid. */
  qualification: Qualification | null;
}

/** Each path from the leaf to a service for its use. Only the issuers' signatures are checked. */
export function listedPaths(
  listed: ListedTrust,
  question: ListingQuestion,
  pool: X509Certificate[],
): { listing: Listing; path: Path }[] {
  const { leaf, use } = question;
  const { anchored } = buildPaths(leaf, pool, [], listed);
  // A timestamp authority may be listed itself. A signer's issuer must be.
  const paths = anchored.filter(({ length }) => length > 1 || use === 'timestamping');
  const anchors = paths.map((path) => path.at(-1)!);
  return listed
    .listingsFor(question, [...new Set(anchors)])
    .flatMap((listing) =>
      paths.filter((path) => path.at(-1) === listing.anchor).map((path) => ({ listing, path })),
    );
}
