import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createPrivateKey, webcrypto } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { DOMImplementation, DOMParser, XMLSerializer } from '@xmldom/xmldom';
import { DSIG } from '#xml';
import { derOf } from '../support/openssl-cms.js';
import type { TestIdentity } from '../support/openssl-pki.js';
import { sumOf } from './meters.js';

const RSA = { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' };
const XMLSEC_ARGUMENTS = {
  sign: '--sign --privkey-pem key',
  verify: '--verify',
};

/** With the key already open. Both functions start from bytes, as ours do. */
export async function xadesjsWith({ privateKeyPem, certificatePem }: TestIdentity) {
  // Importing them would bring the browser's types into every test.
  const [xadesjs, xpath] = ['xadesjs', 'xpath'].map(createRequire(import.meta.url));
  xadesjs.setNodeDependencies({ DOMImplementation, DOMParser, XMLSerializer, xpath });
  xadesjs.Application.setEngine('NodeJS', crypto);
  const pkcs8 = createPrivateKey(privateKeyPem).export({ type: 'pkcs8', format: 'der' });
  const key = await webcrypto.subtle.importKey('pkcs8', pkcs8, RSA, false, ['sign']);
  const certificate = derOf(certificatePem).toString('base64');
  return {
    async sign(file: Buffer) {
      const signed = new xadesjs.SignedXml();
      await signed.Sign(RSA, key, xadesjs.Parse(String(file)), {
        references: [{ uri: '', hash: RSA.hash, transforms: ['enveloped', 'c14n'] }],
        x509: [certificate],
        signingCertificate: certificate,
      });
      return Buffer.from(signed.toString());
    },
    async verify(file: Buffer) {
      const document = xadesjs.Parse(String(file));
      const signed = new xadesjs.SignedXml(document);
      signed.LoadXml(document.getElementsByTagNameNS(DSIG, 'Signature')[0]);
      assert(await signed.Verify());
    },
  };
}

/** Returns a function that tells xmlsec1's CPU time. To sign, it takes a signed file as its template. */
export function xmlsecIn(folder: string, { privateKeyPem, rootPem }: TestIdentity) {
  writeFileSync(join(folder, 'key'), privateKeyPem);
  writeFileSync(join(folder, 'root'), rootPem);
  return (action: keyof typeof XMLSEC_ARGUMENTS, signed: Buffer) => {
    writeFileSync(join(folder, 'signed'), signed);
    const common = '--trusted-pem root --id-attr:Id KeyInfo --id-attr:Id SignedProperties';
    const script = `TIMEFORMAT='%U %S'; time xmlsec1 ${XMLSEC_ARGUMENTS[action]} ${common} signed &>/dev/null`;
    const { status, stderr } = spawnSync('bash', ['-c', script], { cwd: folder });
    assert.equal(status, 0, `xmlsec1 failed to ${action}.`);
    return 1000 * sumOf(String(stderr).split(' ').map(Number));
  };
}
