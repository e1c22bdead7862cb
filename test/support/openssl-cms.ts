import { X509Certificate } from 'node:crypto';
import { type Holder, openssl } from './openssl-pki.js';

export const derOf = (pem: string) => new X509Certificate(pem).raw;

/** Detached and DER, unless `options` of `openssl cms -sign` say otherwise. */
export function opensslSignCms(
  content: Buffer,
  signers: Holder[],
  { issuers = [] as Holder[], options = '' } = {},
) {
  const files: Record<string, string | Buffer> = {
    content,
    issuers: issuers.map(({ certificate }) => certificate).join(''),
  };
  const command = ['cms -sign -binary -in content -out out -outform DER'];
  for (const [index, { key, certificate }] of signers.entries()) {
    files[`signer${index}`] = key + certificate;
    command.push(`-signer signer${index}`);
  }
  if (issuers.length > 0) command.push('-certfile issuers');
  return openssl([...command, options].join(' ').trim(), files);
}
