import { type KeyObject, privateEncrypt, sign } from 'node:crypto';
import { promisify } from 'node:util';
import { Element } from '../asn1/element.js';
import type { SignFunction } from '../signing.js';
import { curveOf } from './curves.js';
import { digestInfo } from './rsa.js';

const signInThreadPool = promisify(sign);

export function signWithKey(key: KeyObject): SignFunction {
  const { modulusLength, namedCurve } = key.asymmetricKeyDetails ?? {};
  // These take a third of a millisecond or less, to which the way to a thread would add as much.
  const isQuick = modulusLength === 2048 || namedCurve === 'prime256v1';
  return async (toBeSigned) => {
    const { message } = toBeSigned;
    if (!message) return signDigest(key, toBeSigned.digest);
    return isQuick ? sign('sha256', message, key) : signInThreadPool('sha256', message, key);
  };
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
