import type { X509Certificate } from 'node:crypto';
import { CheckFailed } from '../asn1/check-failed.js';
import { der, oid, sequence, Tag } from '../asn1/der.js';
import { Element } from '../asn1/element.js';
import { Oid } from '../asn1/oids.js';
import { hashWith, isSignedBy } from '../certificates/algorithms.js';
import { hasPurpose, isIssuedBy, isValidAt } from '../certificates/certificate-checks.js';
import { certificateFields } from '../certificates/certificate-fields.js';
import { parseCertificate, remembered, sameAnswer } from '../certificates/parsed-once.js';
import {
  type CertificateStatus,
  checkCriticalExtensions,
  type StatusTimes,
} from './certificate-status.js';

const GOOD = 0x80;
const REVOKED = Tag.context1;
const REQUEST_EXTENSIONS = 0xa2;
const NONCE = '1.3.6.1.5.5.7.48.1.2';
const SHA1 = sequence(oid(Oid.sha1), der(Tag.null));
const MAX_CERTIFICATES = 10;
const REFUSALS = new Map([
  [1, 'malformedRequest'],
  [2, 'internalError'],
  [3, 'tryLater'],
  [5, 'sigRequired'],
  [6, 'unauthorized'],
]);

/**
 * Builds a request in the profile of RFC 5019, which every responder supports: SHA-1, and no nonce.
 * Given a `nonce`, some responders produce a new answer instead of a cached one, and some refuse
 * the request.
 */
export function ocspRequest(
  certificate: X509Certificate,
  issuer: X509Certificate,
  nonce?: Buffer,
): Buffer {
  const id = sequence(SHA1, certificateId(Oid.sha1, certificate, issuer));
  const list = sequence(sequence(id));
  if (!nonce) return sequence(sequence(list));
  const extension = sequence(oid(NONCE), der(Tag.octetString, der(Tag.octetString, nonce)));
  return sequence(sequence(list, der(REQUEST_EXTENSIONS, sequence(extension))));
}

/** A responder that the certificate's issuer has not authorized. */
export interface Outsider {
  certificate: X509Certificate;
  producedAt: Date;
}

/** Whether something else gives it authority, as a trusted list can. */
export type MayAnswer = (outsider: Outsider) => boolean;

/**
 * The certificate's status in an OCSPResponse (RFC 6960), if its issuer, a delegated responder or
 * one that `mayAnswer` signed that.
 *
 * @param responders Certificates from elsewhere, since an answer need not enclose its responder's.
 */
export function readOcspStatus(
  answer: Buffer,
  certificate: X509Certificate,
  issuer: X509Certificate,
  mayAnswer?: MayAnswer,
  responders: X509Certificate[] = [],
): CertificateStatus {
  const { status, outsider } =
    responders.length > 0
      ? readStatus(answer, certificate, issuer, responders)
      : statusesIn(sameAnswer(answer))(certificate)(issuer);
  if (outsider && !mayAnswer?.(outsider)) {
    throw new CheckFailed("the certificate's issuer has not authorized its responder");
  }
  return status;
}

const statusesIn = remembered((answer: Buffer) =>
  remembered((certificate: X509Certificate) =>
    remembered((issuer: X509Certificate) => readStatus(answer, certificate, issuer)),
  ),
);

/** The certificates that the answer names as its responder, unless it encloses one. */
export function respondersAmong(pool: X509Certificate[], answer: Buffer): X509Certificate[] {
  const id = absentResponderOf(sameAnswer(answer));
  if (!id) return [];
  return pool.filter((candidate) => identifies(id, candidate)).slice(0, MAX_CERTIFICATES);
}

const absentResponderOf = remembered((answer: Buffer): Element | undefined => {
  const basic = basicResponseOf(Element.parse(answer));
  const data = basic.at(0);
  const id = data.at(data.at(0).tag === Tag.context0 ? 1 : 0);
  return enclosedIn(basic).some((it) => identifies(id, it)) ? undefined : id;
});

function readStatus(
  answer: Buffer,
  certificate: X509Certificate,
  issuer: X509Certificate,
  responders: X509Certificate[] = [],
): { status: CertificateStatus; outsider?: Outsider } {
  const basic = basicResponseOf(Element.parse(answer));
  const data = basic.at(0);
  const first = data.at(0).tag === Tag.context0 ? 1 : 0;
  const single = data.at(first + 2).children.find((response) => {
    const id = response.at(0);
    const named = Buffer.concat(id.children.slice(1).map((member) => member.der));
    return named.equals(certificateId(id.at(0).at(0).oid, certificate, issuer));
  });
  if (!single) throw new CheckFailed('it is about another certificate');
  const producedAt = data.at(first + 1).date;
  const responder = checkResponder(basic, data.at(first), producedAt, issuer, responders);
  const isOutsider =
    responder && !(isIssuedBy(responder, issuer) && hasPurpose(responder, Oid.ocspSigning));

  const optional = single.children.slice(3);
  for (const member of [...data.children.slice(first + 3), ...optional]) {
    if (member.tag === Tag.context1) checkCriticalExtensions(member.at(0).children);
  }
  const status = single.at(1);
  if (status.tag !== GOOD && status.tag !== REVOKED) {
    throw new CheckFailed('the responder does not know the certificate');
  }
  return {
    outsider: isOutsider ? { certificate: responder, producedAt } : undefined,
    status: {
      source: 'ocsp',
      ...timesOf(single),
      revokedAt: status.tag === REVOKED ? status.at(0).date : undefined,
      responder: isOutsider ? undefined : responder,
    },
  };
}

/** The times that an OCSPResponse states for the certificate. It does not check who signed it. */
export function statedOcspTimes(
  answer: Buffer,
  certificate: X509Certificate,
): StatusTimes | undefined {
  const { issuer, serialNumber } = certificateFields(certificate.raw);
  const data = basicResponseOf(Element.parse(answer)).at(0);
  const single = data.find(Tag.sequence)?.children.find((response) => {
    const id = response.at(0);
    return (
      id.at(3).der.equals(serialNumber.der) &&
      id.at(1).bytes.equals(hashWith(id.at(0).at(0).oid, issuer.received))
    );
  });
  return single && [GOOD, REVOKED].includes(single.at(1).tag) ? timesOf(single) : undefined;
}

function timesOf(single: Element): StatusTimes {
  const next = single.children.slice(3).find(({ tag }) => tag === Tag.context0);
  return { thisUpdate: single.at(2).date, nextUpdate: next?.at(0).date };
}

function basicResponseOf(response: Element): Element {
  const status = response.at(0).bytes.readUInt8();
  if (status !== 0) throw new CheckFailed(`it is a refusal (${REFUSALS.get(status) ?? status})`);
  const typed = response.at(1).at(0);
  if (typed.at(0).oid !== Oid.ocspBasic) throw new CheckFailed('it is not a basic OCSP answer');
  return Element.parse(typed.at(1).bytes);
}

/** Returns the responder, or nothing if the issuer's own key signed. */
function checkResponder(
  basic: Element,
  id: Element,
  producedAt: Date,
  issuer: X509Certificate,
  responders: X509Certificate[],
): X509Certificate | undefined {
  const signed = { data: basic.at(0).received, algorithm: basic.at(1), value: basic.at(2).bits };
  const signer = [issuer, ...enclosedIn(basic), ...responders].find(
    (candidate) => identifies(id, candidate) && isSignedBy(signed, candidate.publicKey),
  );
  if (!signer) throw new CheckFailed('its signature does not verify');
  if (signer === issuer) return undefined;
  if (!isValidAt(signer, producedAt)) {
    throw new CheckFailed("its responder's certificate was not valid when it answered");
  }
  return signer;
}

function enclosedIn(basic: Element): X509Certificate[] {
  const enclosed = basic.find(Tag.context0)?.at(0).children.slice(0, MAX_CERTIFICATES) ?? [];
  return enclosed.map(({ received }) => parseCertificate(received));
}

function identifies(responderId: Element, candidate: X509Certificate): boolean {
  const { name, keyHash } = responderIdsOf(candidate);
  return responderId.tag === Tag.context1
    ? responderId.at(0).der.equals(name)
    : responderId.at(0).bytes.equals(keyHash);
}

const responderIdsOf = remembered(({ raw }: X509Certificate) => {
  const { subject, publicKey } = certificateFields(raw);
  return { name: subject.der, keyHash: hashWith(Oid.sha1, publicKey) };
});

/** The members of a CertID that follow its algorithm. */
function certificateId(hash: string, certificate: X509Certificate, ca: X509Certificate): Buffer {
  const { issuer, serialNumber } = certificateFields(certificate.raw);
  return Buffer.concat([
    der(Tag.octetString, hashWith(hash, issuer.received)),
    der(Tag.octetString, hashWith(hash, certificateFields(ca.raw).publicKey)),
    serialNumber.der,
  ]);
}
