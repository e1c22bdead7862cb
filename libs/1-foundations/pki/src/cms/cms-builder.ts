import { createHash, type KeyObject } from 'node:crypto';
import { der, oid, sequence, setOf, smallInteger, Tag } from '../asn1/der.js';
import { Oid } from '../asn1/oids.js';
import { certificateFields } from '../certificates/certificate-fields.js';
import { parseCertificate } from '../certificates/parsed-once.js';
import { curveOf } from '../keys/curves.js';
import { DIGEST_ALGORITHMS, type DigestAlgorithm } from '../keys/digest-algorithms.js';
import { pssParameters } from '../keys/pss.js';
import { modulusBytes } from '../keys/rsa.js';
import type { AlgorithmOptions, RsaScheme } from '../keys/signing-algorithms.js';
import type { CmsBuilder, ToBeSigned } from '../signing.js';
import { signedAttributes, signingCertificateAttribute } from './signed-attributes.js';

const VERSION_1 = smallInteger(1);
const SIGNED_DATA = oid(Oid.signedData);
const IMPLICIT_SET_TAG = Buffer.of(Tag.context0);
const LONGEST_TIME = new Date('2050-01-01T00:00:00Z');

/** The digest is computed only for a key that cannot sign the bytes directly. */
class Message implements ToBeSigned {
  constructor(
    readonly message: Buffer,
    readonly digestAlgorithm: DigestAlgorithm,
    readonly signatureScheme: RsaScheme | undefined,
  ) {}

  get digest(): Buffer {
    return createHash(DIGEST_ALGORITHMS[this.digestAlgorithm].hash).update(this.message).digest();
  }
}

/** A CMS that lacks only its signature value. */
export interface PreparedCms {
  toBeSigned: ToBeSigned;
  /** Without `content` to enclose, the CMS is detached. */
  withValue: (value: Buffer, content?: Buffer) => Buffer;
}

/** Can also build in two steps, so that the caller can have the key sign in between. */
interface SteppedCmsBuilder extends CmsBuilder {
  /** @param claims Further signed attributes. */
  prepare(contentDigest: Buffer, signingTime?: Date, claims?: Buffer[]): PreparedCms;
  maxSizeWith(claims: Buffer[]): number;
}

const builders = new WeakMap<Buffer[], Record<string, SteppedCmsBuilder>>();

/** Parses a chain only once for each algorithm, for as long as the caller keeps that array. */
export function cmsBuilderOf(
  chain: Buffer[],
  digestAlgorithm: DigestAlgorithm,
  signatureScheme?: RsaScheme,
): SteppedCmsBuilder {
  if (!builders.has(chain)) builders.set(chain, {});
  return (builders.get(chain)![`${signatureScheme}/${digestAlgorithm}`] ??= createCmsBuilder(
    chain,
    undefined,
    { digestAlgorithm, signatureScheme },
  ));
}

/** SignedData (RFC 5652) with the attributes of PAdES B-B and CAdES B-B. */
export function createCmsBuilder(
  chain: Buffer[],
  contentOid: string = Oid.data,
  { digestAlgorithm = 'SHA-256', signatureScheme }: AlgorithmOptions = {},
): SteppedCmsBuilder {
  const [leaf] = chain;
  if (!leaf) throw new RangeError('A chain needs at least one certificate.');
  const { publicKey } = parseCertificate(leaf);
  const { algorithm, maxValueSize } = signatureAlgorithm(
    publicKey,
    digestAlgorithm,
    signatureScheme,
  );
  const { bytes, oid: digestOid } = DIGEST_ALGORITHMS[digestAlgorithm];
  const digestId = sequence(oid(digestOid));
  const { issuer, serialNumber } = certificateFields(leaf);
  const signerStart = Buffer.concat([VERSION_1, sequence(issuer.der, serialNumber.der), digestId]);
  const contentType = oid(contentOid);
  const version = smallInteger(contentOid === Oid.data ? 1 : 3);
  const start = Buffer.concat([version, setOf([digestId])]);
  const certificates = setOf(chain, Tag.context0);
  const signingCertificate = signingCertificateAttribute(leaf, digestAlgorithm);

  function assemble(attributes: Buffer, value: Buffer, content?: Buffer): Buffer {
    const signer = sequence(
      signerStart,
      IMPLICIT_SET_TAG,
      attributes.subarray(1),
      algorithm,
      der(Tag.octetString, value),
    );
    const enclosed = content ? [der(Tag.context0, der(Tag.octetString, content))] : [];
    const signedData = sequence(
      start,
      sequence(contentType, ...enclosed),
      certificates,
      der(Tag.set, signer),
    );
    return sequence(SIGNED_DATA, der(Tag.context0, signedData));
  }

  function prepare(contentDigest: Buffer, signingTime?: Date, claims: Buffer[] = []): PreparedCms {
    if (contentDigest.length !== bytes) {
      throw new RangeError(`A ${digestAlgorithm} digest has ${bytes} bytes.`);
    }
    const others = [signingCertificate, ...claims];
    const message = signedAttributes(contentType, others, contentDigest, signingTime);
    const withValue = (value: Buffer, content?: Buffer): Buffer => {
      if (value.length > maxValueSize) {
        throw new RangeError("The signature value is too long for the certificate's key.");
      }
      return assemble(message, value, content);
    };
    return { toBeSigned: new Message(message, digestAlgorithm, signatureScheme), withValue };
  }

  function sizeWith(claims: Buffer[]): number {
    const others = [signingCertificate, ...claims];
    const attributes = signedAttributes(contentType, others, Buffer.alloc(bytes), LONGEST_TIME);
    return assemble(attributes, Buffer.alloc(maxValueSize)).length;
  }

  const maxSize = sizeWith([]);
  return {
    maxSize,
    maxSizeWith: (claims) => (claims.length > 0 ? sizeWith(claims) : maxSize),
    prepare,
    async build(contentDigest, sign, signingTime) {
      const { toBeSigned, withValue } = prepare(contentDigest, signingTime);
      return withValue(await sign(toBeSigned));
    },
  };
}

function signatureAlgorithm(
  key: KeyObject,
  digest: DigestAlgorithm,
  scheme: RsaScheme | undefined,
): { algorithm: Buffer; maxValueSize: number } {
  const { withRsa, withEcdsa } = DIGEST_ALGORITHMS[digest];
  if (key.asymmetricKeyType !== 'ec') {
    return {
      algorithm:
        scheme === 'pss'
          ? sequence(oid(Oid.rsaPss), pssParameters(digest))
          : sequence(oid(withRsa), der(Tag.null)),
      maxValueSize: modulusBytes(key),
    };
  }
  const { Point, Signature } = curveOf(key);
  const largest = Point.Fn.ORDER - 1n;
  return {
    algorithm: sequence(oid(withEcdsa)),
    maxValueSize: new Signature(largest, largest).toBytes('der').length,
  };
}
