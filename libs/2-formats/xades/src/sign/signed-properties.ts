import { createHash } from 'node:crypto';
import {
  commitmentUri,
  issuerAndSerialOf,
  policyUri,
  type SignaturePolicy,
  type SignedClaims,
} from '#pki';
import { escapeXml, tag } from '#xml';
import { type DataReference, writeDigest } from './references.js';

interface Statement {
  references: (DataReference & { id: string })[];
  chain: Buffer[];
  signingTime: Date;
  claims: SignedClaims;
  isLegacy?: boolean;
}

function xades(name: string, ...content: (string | false | undefined)[]): string {
  return tag(`xades:${name}`, {}, ...content);
}

/** The properties of ETSI EN 319 132-1, clause 5.2, in the order of its schema. */
export function writeSignedProperties(id: string, statement: Statement, hash: string): string {
  const { references, chain, signingTime, claims, isLegacy } = statement;
  const { policy, commitment, signerRole } = claims;
  const version = isLegacy ? '' : 'V2';
  const certificate = chain[0]!;
  const digest = createHash(hash).update(certificate).digest();
  return tag(
    'xades:SignedProperties',
    { Id: id },
    xades(
      'SignedSignatureProperties',
      xades('SigningTime', signingTime.toISOString().replace(/\.\d+/, '')),
      xades(
        `SigningCertificate${version}`,
        xades(
          'Cert',
          xades('CertDigest', writeDigest(hash, digest)),
          isLegacy && writeIssuerSerial(certificate),
        ),
      ),
      policy && writePolicy(policy),
      signerRole &&
        xades(
          `SignerRole${version}`,
          xades('ClaimedRoles', xades('ClaimedRole', escapeXml(signerRole))),
        ),
    ),
    xades(
      'SignedDataObjectProperties',
      ...references.map((it) =>
        tag(
          'xades:DataObjectFormat',
          { ObjectReference: `#${it.id}` },
          it.description && xades('Description', escapeXml(it.description)),
          xades('MimeType', escapeXml(it.mimeType)),
        ),
      ),
      commitment &&
        xades(
          'CommitmentTypeIndication',
          xades('CommitmentTypeId', xades('Identifier', commitmentUri(commitment))),
          xades('AllSignedDataObjects'),
        ),
    ),
  );
}

function writeIssuerSerial(certificate: Buffer): string {
  const { issuer, serialNumber } = issuerAndSerialOf(certificate);
  return xades(
    'IssuerSerial',
    tag('ds:X509IssuerName', {}, escapeXml(issuer)),
    tag('ds:X509SerialNumber', {}, serialNumber),
  );
}

function writePolicy({ id, hash, hashAlgorithm, url }: SignaturePolicy): string {
  const uri = policyUri(id);
  const identifier = tag(
    'xades:Identifier',
    { Qualifier: uri.startsWith('urn:oid:') ? 'OIDAsURN' : undefined },
    escapeXml(uri),
  );
  const digest = writeDigest(
    hashAlgorithm.replace('-', '').toLowerCase(),
    Buffer.from(hash, 'base64'),
  );
  return xades(
    'SignaturePolicyIdentifier',
    xades(
      'SignaturePolicyId',
      xades('SigPolicyId', identifier),
      xades('SigPolicyHash', digest),
      url &&
        xades('SigPolicyQualifiers', xades('SigPolicyQualifier', xades('SPURI', escapeXml(url)))),
    ),
  );
}
