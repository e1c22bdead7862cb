import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { StartupError } from '#errors';

/** In PEM. */
export interface TlsIdentity {
  cert: string;
  key: string;
}

export function readTlsIdentity(certPath?: string, keyPath?: string): TlsIdentity | undefined {
  if (!certPath && !keyPath) return undefined;
  if (!certPath) throw new StartupError('QGW_TLS_CERT: is required with QGW_TLS_KEY');
  if (!keyPath) throw new StartupError('QGW_TLS_KEY: is required with QGW_TLS_CERT');

  const cert = readCertificates('QGW_TLS_CERT', certPath);
  const key = readFile('QGW_TLS_KEY', keyPath);
  const privateKey = attempt('QGW_TLS_KEY: must hold a private key in PEM, with no password', () =>
    createPrivateKey(key),
  );
  // Without this check, OpenSSL would accept a key of another type and then fail every handshake.
  if (!new X509Certificate(cert).checkPrivateKey(privateKey)) {
    throw new StartupError('QGW_TLS_KEY: is not the key of the first certificate in QGW_TLS_CERT');
  }
  attempt('QGW_TLS_CERT: cannot be used for TLS', () => createSecureContext({ cert, key }));
  return { cert, key };
}

export function readCertificates(setting: string, path: string): string {
  const pem = readFile(setting, path);
  attempt(`${setting}: must hold certificates in PEM`, () => new X509Certificate(pem));
  return pem;
}

function readFile(setting: string, path: string): string {
  return attempt(`${setting}: must be the path of a file that can be read`, () =>
    readFileSync(path, 'utf8'),
  );
}

/**
 * Reports only the error's code. Its message quotes the path, which may be a key pasted by mistake.
 */
function attempt<Result>(fault: string, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    throw new StartupError(`${fault} (${(error as NodeJS.ErrnoException).code})`);
  }
}
