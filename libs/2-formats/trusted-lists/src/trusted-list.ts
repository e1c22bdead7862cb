/** A list of ETSI TS 119 612 whose signature is intact. `checkList` says whether to accept it. */
export interface TrustedList {
  /** A country's code, or `EU` for the European list of lists. */
  territory: string;
  isListOfLists: boolean;
  sequence: number;
  /** Times are ISO 8601 in UTC. */
  issuedAt: string;
  /** Null for a closed list, whose scheme has ended. */
  nextUpdate: string | null;
  signer: ListSigner;
  /** For a list of lists: who may sign its next issues. */
  ownSigners: ListSigner[];
  /** For a list of lists: its national lists in XML, one for each territory. */
  pointers: ListPointer[];
  /** For a list of lists: the URLs of the issues that changed its signers, the newest first. */
  pivots: string[];
  /** For a list of lists: where its signers are published, such as in the Official Journal. */
  notice: string | null;
  /** Of every type and status. */
  serviceCount: number;
  /** The services with their index, as bytes to store. */
  services: Buffer;
}

export interface ListSigner {
  /** Of the certificate, in lower-case hex. */
  sha256: string;
  subject: string;
  notAfter: string;
}

export interface ListPointer {
  territory: string;
  url: string;
  /** The SHA-256 of each certificate that may sign that list. */
  signers: string[];
}

/** An accepted list, as verifications use it. */
export interface HeldList extends Pick<
  TrustedList,
  'territory' | 'isListOfLists' | 'sequence' | 'nextUpdate' | 'services'
> {
  /** The configured name, which a list of lists shares with its national lists. */
  name: string;
}

const GRACE_MS = 7 * 86_400_000;

/** A closed list is stale too, since nobody would withdraw a service on it. */
export function isStale({ nextUpdate }: Pick<TrustedList, 'nextUpdate'>, now: Date): boolean {
  return nextUpdate === null || now.getTime() > Date.parse(nextUpdate) + GRACE_MS;
}

export type ListRefusal = 'unreadable' | 'signature-broken' | 'signer-unlisted' | 'rolled-back';

/** A thread passes on only its name and fields, so test for it with `isListRefused`. */
export class ListRefused extends Error {
  override readonly name = 'ListRefused';

  constructor(
    readonly reason: ListRefusal,
    message: string,
  ) {
    super(message);
  }
}

export function isListRefused(error: unknown): error is ListRefused {
  return error instanceof Error && error.name === 'ListRefused';
}
