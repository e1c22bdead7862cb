import { sign, X509Certificate } from 'node:crypto';
import {
  id_ce_authorityKeyIdentifier,
  id_ce_cRLNumber,
  id_ce_subjectKeyIdentifier,
} from '@peculiar/asn1-x509';
import { der, oid, sequence, smallInteger, Tag, time } from '../asn1/der.js';
import { Oid } from '../asn1/oids.js';
import { isIssuedBy } from '../certificates/certificate-checks.js';
import { certificateFields } from '../certificates/certificate-fields.js';
import type { SandboxAuthority } from './sandbox-authority.js';

const LIFE_MS = 7 * 86_400_000;
const ALGORITHM = sequence(oid(Oid.ecdsaWithSha256));
const VERSION_2 = smallInteger(1);
const KEY_IDENTIFIER = 0x80;

/**
 * A fresh CRL, if this authority issued the certificate: it is `ValidationSources.localCrl`. The
 * list is empty, as the sandbox revokes nothing. For a signature, `asOf` is its timestamp's time:
 * some validators ignore a CRL that is older than that, and others one that is newer.
 */
export function sandboxCrlFor(
  authority: SandboxAuthority,
  certificate: Buffer,
  asOf = new Date(),
): Buffer | undefined {
  const root = new X509Certificate(authority.certificate);
  if (!isIssuedBy(new X509Certificate(certificate), root)) return undefined;
  const fields = certificateFields(authority.certificate);
  const keyId = fields.extension(id_ce_subjectKeyIdentifier)?.bytes ?? Buffer.alloc(0);
  const now = new Date();
  // The clock gives rising numbers to processes that share no counter.
  const number = Buffer.alloc(7, 1);
  number.writeUIntBE(now.getTime(), 1, 6);
  const extensions = sequence(
    extension(id_ce_authorityKeyIdentifier, sequence(der(KEY_IDENTIFIER, keyId))),
    extension(id_ce_cRLNumber, der(Tag.integer, number)),
  );
  const list = sequence(
    VERSION_2,
    ALGORITHM,
    fields.subject.received,
    time(asOf),
    time(new Date(now.getTime() + LIFE_MS)),
    der(Tag.context0, extensions),
  );
  const value = sign('sha256', list, authority.privateKey);
  return sequence(list, ALGORITHM, der(Tag.bitString, Buffer.of(0), value));
}

function extension(id: string, value: Buffer): Buffer {
  return sequence(oid(id), der(Tag.octetString, value));
}
