import { type KeyObject, privateEncrypt, sign } from 'node:crypto';
import { promisify } from 'node:util';
import { Element } from '../asn1/element.js';
import type { SignFunction } from '../signing.js';
import { curveOf } from './curves.js';
import { digestInfo } from './rsa.js';

const signInThreadPool = promisify(sign);

export function signWithKey(key: KeyObject): SignFunction {
  return async ({ digest, message }) =>
    message ? signInThreadPool('sha256', message, key) : signDigest(key, digest);
}

/** `sign` in node:crypto always hashes its input, so a ready digest takes another way. */
function signDigest(key: KeyObject, digest: Buffer): Buffer {
  if (digest.length !== 32) throw new RangeError('A SHA-256 digest has 32 bytes.');
  if (key.asymmetricKeyType === 'rsa') return privateEncrypt(key, digestInfo(digest));
  const curve = curveOf(key);
  const scalar = Element.parse(key.export({ type: 'sec1', format: 'der' })).at(1).bytes;
  return Buffer.from(
    curve.sign(digest, scalar, { prehash: false, format: 'der', extraEntropy: true }),
  );
}
