import { X509Certificate } from 'node:crypto';
import { Tag } from '../asn1/der.js';
import { readCertificateBundle } from '../cms/read-signed-data.js';

/** RFC 5280 allows one certificate or a CMS bundle at a caIssuers URL. */
export function publishedCertificates(file: Buffer): X509Certificate[] {
  try {
    return [new X509Certificate(file)];
  } catch {
    return readCertificateBundle(file);
  }
}

/** RFC 5280 demands DER, but private authorities often publish the PEM that OpenSSL writes. */
export function publishedCrl(file: Buffer): Buffer {
  if (file[0] === Tag.sequence) return file;
  const [, base64 = ''] = /-----BEGIN X509 CRL-----([^-]*)/.exec(file.toString('latin1')) ?? [];
  return Buffer.from(base64, 'base64');
}
