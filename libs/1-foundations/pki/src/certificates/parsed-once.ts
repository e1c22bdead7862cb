import { createHash, X509Certificate } from 'node:crypto';
import { LRUCache } from 'lru-cache';

/** A parsed certificate, with all that is remembered about it, takes about 20 times its size. */
const parsed = new LRUCache<string, X509Certificate>({
  max: 2000,
  maxSize: 2 * 2 ** 20,
  sizeCalculation: (_, der) => der.length,
});

/** Returns the same object for the same bytes, so that what is remembered about it is found again. */
export function parseCertificate(der: Buffer): X509Certificate {
  const key = der.toString('latin1');
  let certificate = parsed.get(key);
  if (!certificate) parsed.set(key, (certificate = new X509Certificate(der)));
  return certificate;
}

/** What is remembered about an OCSP answer includes its parsed certificates. */
const answers = new LRUCache<string, Buffer>({
  max: 2000,
  maxSize: 2 * 2 ** 20,
  sizeCalculation: ({ length }) => length + 1,
});

/**
 * Returns the same buffer for the same OCSP answer or CRL, from whichever file or server it came,
 * so that what is remembered about it is found again.
 */
export const sameAnswer = remembered((answer: Buffer): Buffer => {
  const key = createHash('sha256').update(answer).digest('base64');
  let same = answers.get(key);
  // A copy, since the answer may be a part of a large file.
  if (!same) answers.set(key, (same = Buffer.copyBytesFrom(answer)));
  return same;
});

/** Remembers the result for as long as the argument lives. Neither of them may be changed. */
export function remembered<Key extends object, Result>(
  compute: (key: Key) => Result,
): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Result;
  };
}
