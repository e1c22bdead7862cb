import { Oid } from '../asn1/oids.js';
import { DIGEST_ALGORITHMS } from '../keys/digest-algorithms.js';
import { OptionRefused } from './option-refused.js';

const A_URI_OR_OID = /^([a-z][a-z\d+.-]*:.+|\d+(\.\d+)+)$/i;
const AN_OID = /^(?:urn:oid:)?(\d+(?:\.\d+)+)$/i;

/** ETSI's commitment types, in the order of their OIDs (ETSI TS 119 172-1, annex B). */
export const COMMITMENTS = [
  'proofOfOrigin',
  'proofOfReceipt',
  'proofOfDelivery',
  'proofOfSender',
  'proofOfApproval',
  'proofOfCreation',
] as const;
export type Commitment = (typeof COMMITMENTS)[number];

/** Some policies that are still in force were published with only a SHA-1 hash. */
export const POLICY_HASHES = { ...DIGEST_ALGORITHMS, 'SHA-1': { oid: Oid.sha1, bytes: 20 } };

export interface SignaturePolicy {
  /** An OID or a URI. A CMS takes only an OID. */
  id: string;
  /** Of the policy's document, in base64. */
  hash: string;
  hashAlgorithm: keyof typeof POLICY_HASHES;
  url?: string;
}

/** What the signer states under the signature, in any of the ETSI formats. */
export interface SignedClaims {
  policy?: SignaturePolicy;
  commitment?: Commitment;
  signerRole?: string;
}

export const ALGORITHM_OPTION_NAMES = ['digestAlgorithm', 'signatureScheme'] as const;
export const CLAIM_OPTION_NAMES = ['policy', 'commitment', 'signerRole'] as const;

export function checkPolicyHash({ hash, hashAlgorithm }: SignaturePolicy): void {
  const { bytes } = POLICY_HASHES[hashAlgorithm];
  if (Buffer.byteLength(hash, 'base64') !== bytes) {
    throw new OptionRefused('policy.hash', `must be a ${hashAlgorithm} digest: ${bytes} bytes`);
  }
}

/** For a format that names a policy by a URI. */
export function checkAnyPolicy(policy: SignaturePolicy): void {
  if (!A_URI_OR_OID.test(policy.id))
    throw new OptionRefused('policy.id', 'must be a URI or an OID');
  checkPolicyHash(policy);
}

/** An OID becomes a URN. */
export function policyUri(id: string): string {
  return id.replace(AN_OID, 'urn:oid:$1');
}

export function commitmentUri(commitment: Commitment): string {
  return `http://uri.etsi.org/01903/v1.2.2#${commitment.replace(/^p/, 'P')}`;
}
