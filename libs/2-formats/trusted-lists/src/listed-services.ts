import type { X509Certificate } from 'node:crypto';
import {
  hasPurpose,
  isIssuedBy,
  isValidAt,
  listedPaths,
  type ListedTrust,
  type Listing,
  type ListingQuestion,
  needsNoCheck,
  Oid,
  type Outsider,
  parseCertificate,
  type Reason,
  reason,
  type SignatureEntry,
} from '#pki';
import { qualify } from './qualify/qualification.js';
import { isInForce } from './qualify/statuses.js';
import { keyOfName, nameOfId, servicesWithKey } from './service-index.js';
import { type Period, periodAt, type Service } from './service.js';
import { type HeldList, isStale } from './trusted-list.js';

const TYPES_FOR = {
  signing: ['CA/QC', 'CA/PKC', 'NationalRootCA-QC'],
  timestamping: ['TSA/QTST', 'TSA', 'TSA/TSS-QC', 'TSA/TSS-AdESQCandQES'],
  answering: ['Certstatus/OCSP/QC', 'Certstatus/OCSP'],
};

interface Found {
  list: HeldList;
  service: Service;
  certificates: X509Certificate[];
}

/** The services of a workspace's lists, for one verification. It decodes only those it is asked for. */
export class ListedServices implements ListedTrust {
  private readonly bySubject = new Map<string, Found[]>();

  constructor(
    private readonly lists: HeldList[],
    private readonly now: Date,
  ) {}

  certificatesOf(subject: string): X509Certificate[] {
    return this.find(subject).flatMap(({ certificates }) => certificates);
  }

  authoritiesWithId(id: Buffer): X509Certificate[] {
    return this.certificatesOf(nameOfId(id));
  }

  listingsFor(question: ListingQuestion, anchors: X509Certificate[]): Listing[] {
    const reached = anchors.flatMap((anchor) =>
      this.find(anchor.subject)
        .filter(({ certificates }) => certificates.some(({ raw }) => raw.equals(anchor.raw)))
        .map((found) => ({ ...found, anchor })),
    );
    const qualified = qualify(question, [...new Set(reached.map(({ service }) => service))]);
    const listings = vouching(reached, question).map(
      ({ list, service, anchor, period }): Listing => {
        const { name, status } = period;
        const ended = `The service "${name}" has the status ${status} on its trusted list.`;
        const reasons = isInForce(period)
          ? this.staleness(list)
          : [reason('chain-untrusted', ended)];
        const isQualified = reasons.length === 0 && qualified?.by.includes(service);
        const { territory, sequence } = list;
        return {
          anchor,
          service: { list: list.name, territory, provider: service.provider, name, status },
          sequence,
          isInForce: isInForce(period),
          reasons,
          mayAnswer: (outsider) => this.isResponderOf(list, service.provider, outsider),
          qualification: isQualified ? qualified!.qualification : null,
        };
      },
    );
    return listings.sort((a, b) => rankOf(b) - rankOf(a));
  }

  /** It is listed itself, or a listed authority for responders exempts it from revocation checks. */
  private isResponderOf(list: HeldList, provider: string, outsider: Outsider): boolean {
    const { certificate, producedAt } = outsider;
    const listedAs = (subject: string): X509Certificate[] =>
      this.find(subject).flatMap((found) => {
        if (found.list !== list || found.service.provider !== provider) return [];
        const period = periodAt(found.service, producedAt);
        const answers = period && isInForce(period) && TYPES_FOR.answering.includes(period.type);
        return answers ? found.certificates : [];
      });
    if (listedAs(certificate.subject).some(({ raw }) => raw.equals(certificate.raw))) return true;
    return (
      hasPurpose(certificate, Oid.ocspSigning) &&
      needsNoCheck(certificate.raw) &&
      listedAs(certificate.issuer).some((issuer) => issuer.ca && isIssuedBy(certificate, issuer))
    );
  }

  /** A national list rests on its list of lists, which says who may sign it. */
  private staleness(list: HeldList): Reason[] {
    const stale = this.lists.find(
      (it) => (it === list || (it.isListOfLists && it.name === list.name)) && isStale(it, this.now),
    );
    if (!stale) return [];
    const state = stale.nextUpdate ? `was due for an update at ${stale.nextUpdate}` : 'is closed';
    return [reason('trusted-list-stale', `The trusted list of ${stale.territory} ${state}.`)];
  }

  private find(subject: string): Found[] {
    let found = this.bySubject.get(subject);
    if (found) return found;
    const key = keyOfName(subject);
    found = this.lists.flatMap((list) =>
      servicesWithKey(list.services, key).map((service) => ({
        list,
        service,
        certificates: service.certificates.map((it) => parseCertificate(Buffer.from(it, 'base64'))),
      })),
    );
    this.bySubject.set(subject, found);
    return found;
  }
}

/**
 * The services that have a say about this use, each with its period. A certificate authority also
 * vouches for the timestamp authorities that it certifies, but never against a timestamp service's
 * own status.
 */
function vouching<Item extends Found>(
  reached: Item[],
  { use, at }: ListingQuestion,
): (Item & { period: Period })[] {
  const ofTypes = (types: string[]): (Item & { period: Period })[] =>
    reached.flatMap((item) => {
      // Its first status also vouches for the key's earlier use, though that is not qualified.
      const period = periodAt(item.service, at) ?? item.service.periods.at(-1)!;
      return types.includes(period.type) ? [{ ...item, period }] : [];
    });
  const own = ofTypes(TYPES_FOR[use]);
  return own.length > 0 ? own : ofTypes(TYPES_FOR.signing);
}

function rankOf({ isInForce, reasons, qualification }: Listing): number {
  return [isInForce, reasons.length === 0, qualification].filter(Boolean).length;
}

/**
 * What the lists say about a signature that is made now with the first certificate of `chain`,
 * given as DER. It does not check revocation.
 */
export function qualifyCertificate(
  chain: Buffer[],
  lists: HeldList[],
  now: Date,
): Pick<SignatureEntry, 'trustService' | 'qualification'> {
  const [leaf, ...pool] = chain.map(parseCertificate);
  const services = new ListedServices(lists, now);
  const [best] = leaf ? listedPaths(services, { leaf, use: 'signing', at: now }, pool) : [];
  const isValid = best?.path.every((certificate) => isValidAt(certificate, now));
  return {
    trustService: best?.listing.service ?? null,
    qualification: isValid ? best!.listing.qualification : null,
  };
}
