import { createHash, type KeyObject, X509Certificate } from 'node:crypto';
import { der, oid, sequence, setOf, smallInteger, Tag } from '../asn1/der.js';
import { Oid } from '../asn1/oids.js';
import { certificateFields } from '../certificates/certificate-fields.js';
import { curveOf } from '../keys/curves.js';
import { modulusBytes } from '../keys/rsa.js';
import type { CmsBuilder, ToBeSigned } from '../signing.js';
import { signedAttributes, signingCertificateAttribute } from './signed-attributes.js';

const DIGEST_BYTES = 32;
const VERSION_1 = smallInteger(1);
const SHA256 = sequence(oid(Oid.sha256));
const SIGNED_DATA = oid(Oid.signedData);
const IMPLICIT_SET_TAG = Buffer.of(Tag.context0);
const LONGEST_TIME = new Date('2050-01-01T00:00:00Z');

/** The digest is computed only for a key that cannot sign the bytes directly. */
class Message implements ToBeSigned {
  readonly digestAlgorithm = 'SHA-256';

  constructor(readonly message: Buffer) {}

  get digest(): Buffer {
    return createHash('sha256').update(this.message).digest();
  }
}

/** A CMS that lacks only its signature value. */
export interface PreparedCms {
  toBeSigned: ToBeSigned;
  withValue: (value: Buffer) => Buffer;
}

/** Can also build in two steps, so that the caller can have the key sign in between. */
interface SteppedCmsBuilder extends CmsBuilder {
  prepare(contentDigest: Buffer, signingTime?: Date): PreparedCms;
}

const builders = new WeakMap<Buffer[], SteppedCmsBuilder>();

/** Parses a chain only once, for as long as the caller keeps that array. */
export function cmsBuilderOf(chain: Buffer[]): SteppedCmsBuilder {
  if (!builders.has(chain)) builders.set(chain, createCmsBuilder(chain));
  return builders.get(chain)!;
}

/**
 * SignedData (RFC 5652) with the attributes of PAdES B-B and CAdES B-B. It is detached, unless it
 * is to be the timestamp token that holds `tstInfo`.
 */
export function createCmsBuilder(chain: Buffer[], tstInfo?: Buffer): SteppedCmsBuilder {
  const [leaf] = chain;
  if (!leaf) throw new RangeError('A chain needs at least one certificate.');
  const { algorithm, maxValueSize } = signatureScheme(new X509Certificate(leaf).publicKey);
  const { issuer, serialNumber } = certificateFields(leaf);
  const signerStart = Buffer.concat([VERSION_1, sequence(issuer.der, serialNumber.der), SHA256]);
  const contentType = oid(tstInfo ? Oid.tstInfo : Oid.data);
  const content = tstInfo ? [der(Tag.context0, der(Tag.octetString, tstInfo))] : [];
  const version = smallInteger(tstInfo ? 3 : 1);
  const start = Buffer.concat([version, setOf([SHA256]), sequence(contentType, ...content)]);
  const certificates = setOf(chain, Tag.context0);
  const signingCertificate = signingCertificateAttribute(leaf);

  function assemble(attributes: Buffer, value: Buffer): Buffer {
    const signer = sequence(
      signerStart,
      IMPLICIT_SET_TAG,
      attributes.subarray(1),
      algorithm,
      der(Tag.octetString, value),
    );
    const signedData = sequence(start, certificates, der(Tag.set, signer));
    return sequence(SIGNED_DATA, der(Tag.context0, signedData));
  }

  function prepare(contentDigest: Buffer, signingTime?: Date): PreparedCms {
    if (contentDigest.length !== DIGEST_BYTES) {
      throw new RangeError('A SHA-256 digest has 32 bytes.');
    }
    const message = signedAttributes(contentType, signingCertificate, contentDigest, signingTime);
    const withValue = (value: Buffer): Buffer => {
      if (value.length > maxValueSize) {
        throw new RangeError("The signature value is too long for the certificate's key.");
      }
      return assemble(message, value);
    };
    return { toBeSigned: new Message(message), withValue };
  }

  return {
    maxSize: assemble(
      signedAttributes(contentType, signingCertificate, Buffer.alloc(DIGEST_BYTES), LONGEST_TIME),
      Buffer.alloc(maxValueSize),
    ).length,
    prepare,
    async build(contentDigest, sign, signingTime) {
      const { toBeSigned, withValue } = prepare(contentDigest, signingTime);
      return withValue(await sign(toBeSigned));
    },
  };
}

function signatureScheme(key: KeyObject): { algorithm: Buffer; maxValueSize: number } {
  if (key.asymmetricKeyType === 'rsa') {
    return {
      algorithm: sequence(oid(Oid.sha256WithRsa), der(Tag.null)),
      maxValueSize: modulusBytes(key),
    };
  }
  const { Point, Signature } = curveOf(key);
  const largest = Point.Fn.ORDER - 1n;
  return {
    algorithm: sequence(oid(Oid.ecdsaWithSha256)),
    maxValueSize: new Signature(largest, largest).toBytes('der').length,
  };
}
