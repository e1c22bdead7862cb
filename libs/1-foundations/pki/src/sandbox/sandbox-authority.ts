// @peculiar/x509 fails to load without it.
import 'reflect-metadata';
import {
  generateKeyPair,
  type KeyObject,
  type KeyPairKeyObjectResult,
  randomBytes,
  webcrypto,
} from 'node:crypto';
import { promisify } from 'node:util';
import * as x509 from '@peculiar/x509';
import { Oid } from '../asn1/oids.js';
import type { KeyMaterial } from '../keys/key-material.js';
import { authorityName, credentialName, timestampAuthorityName } from './sandbox-names.js';

export interface SandboxAuthority {
  privateKey: KeyObject;
  certificate: Buffer;
}

const HOUR_MS = 3_600_000;
const YEAR_MS = 365 * 24 * HOUR_MS;
/** What the sandbox issues is dated this much earlier, for validators whose clocks are behind. */
const BACKDATING_MS = HOUR_MS;
const AUTHORITY_LIFE_MS = 30 * YEAR_MS;
const CREDENTIAL_LIFE_MS = 10 * YEAR_MS;
const AUTHORITY_ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

const generate = promisify(generateKeyPair);
const { keyCertSign, cRLSign, digitalSignature, nonRepudiation } = x509.KeyUsageFlags;

export async function createSandboxAuthority(): Promise<SandboxAuthority> {
  const { privateKey, publicKey } = await generateKeys('ec');
  const name = new x509.Name(authorityName(randomBytes(6).toString('hex')));
  const certificate = await certify(publicKey, privateKey, {
    subject: name,
    issuer: name,
    notAfter: new Date(Date.now() + AUTHORITY_LIFE_MS),
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(keyCertSign | cRLSign, true),
    ],
  });
  return { privateKey, certificate };
}

export function issueSandboxCredential(
  authority: SandboxAuthority,
  { name, keyType = 'rsa' }: { name: string; keyType?: 'rsa' | 'ec' },
): Promise<KeyMaterial> {
  return issue(authority, credentialName(name), keyType, []);
}

/** The key for `answerTimestampRequest`. It need not be stored: each process may issue its own. */
export function issueSandboxTimestampAuthority(authority: SandboxAuthority): Promise<KeyMaterial> {
  const purpose = new x509.ExtendedKeyUsageExtension([Oid.timeStamping], true);
  return issue(authority, timestampAuthorityName(), 'ec', [purpose]);
}

async function issue(
  authority: SandboxAuthority,
  subject: Buffer,
  keyType: 'rsa' | 'ec',
  extensions: x509.Extension[],
): Promise<KeyMaterial> {
  const root = new x509.X509Certificate(authority.certificate);
  const { privateKey, publicKey } = await generateKeys(keyType);
  const certificate = await certify(publicKey, authority.privateKey, {
    subject: new x509.Name(subject),
    issuer: root.subjectName,
    notAfter: new Date(Math.min(Date.now() + CREDENTIAL_LIFE_MS, root.notAfter.getTime())),
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(digitalSignature | nonRepudiation, true),
      await x509.AuthorityKeyIdentifierExtension.create(root.publicKey),
      ...extensions,
    ],
  });
  return { privateKey, chain: [certificate, authority.certificate] };
}

function generateKeys(keyType: 'rsa' | 'ec'): Promise<KeyPairKeyObjectResult> {
  return keyType === 'rsa'
    ? generate('rsa', { modulusLength: 2048 })
    : generate('ec', { namedCurve: 'P-256' });
}

async function certify(
  subjectKey: KeyObject,
  issuerKey: KeyObject,
  fields: { subject: x509.Name; issuer: x509.Name; notAfter: Date; extensions: x509.Extension[] },
): Promise<Buffer> {
  const publicKey = new x509.PublicKey(subjectKey.export({ type: 'spki', format: 'der' }));
  const pkcs8 = issuerKey.export({ type: 'pkcs8', format: 'der' });
  const certificate = await x509.X509CertificateGenerator.create({
    ...fields,
    notBefore: new Date(Date.now() - BACKDATING_MS),
    extensions: [...fields.extensions, await x509.SubjectKeyIdentifierExtension.create(publicKey)],
    publicKey,
    signingAlgorithm: AUTHORITY_ALGORITHM,
    signingKey: await webcrypto.subtle.importKey('pkcs8', pkcs8, AUTHORITY_ALGORITHM, false, [
      'sign',
    ]),
  });
  return Buffer.from(certificate.rawData);
}
