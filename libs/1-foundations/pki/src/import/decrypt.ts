import { createDecipheriv } from 'node:crypto';
import rc2 from 'node-forge/lib/rc2.js';
import util from 'node-forge/lib/util.js';
import { Tag } from '../asn1/der.js';
import { Element } from '../asn1/element.js';
import type { Cipher } from './algorithms.js';

/**
 * Returns the structure inside, or undefined if the key is wrong. The padding alone would pass one
 * wrong key in 256.
 */
export function decrypt(
  cipher: Cipher,
  key: Buffer,
  iv: Buffer,
  data: Buffer,
): Element | undefined {
  if (iv.length !== cipher.ivSize || data.length % cipher.ivSize !== 0) {
    throw new Error('The encrypted data is not made of whole blocks.');
  }
  try {
    const content = Element.parse(decipher(cipher.name, key, iv, data));
    return content.tag === Tag.sequence ? content : undefined;
  } catch {
    return undefined;
  }
}

/** Node has neither RC2 nor single DES unless it is started with OpenSSL's legacy provider. */
function decipher(name: string, key: Buffer, iv: Buffer, data: Buffer): Buffer {
  if (name === 'rc2-cbc') return decipherRc2(key, iv, data);
  if (name === 'des-cbc') return decipher('des-ede3-cbc', Buffer.concat([key, key, key]), iv, data);
  const stream = createDecipheriv(name, key, iv);
  return Buffer.concat([stream.update(data), stream.final()]);
}

function decipherRc2(key: Buffer, iv: Buffer, data: Buffer): Buffer {
  const stream = rc2.createDecryptionCipher(key.toString('latin1'), key.length * 8);
  stream.start(iv.toString('latin1'));
  stream.update(util.createBuffer(data.toString('latin1')));
  if (!stream.finish()) throw new Error('The padding is wrong.');
  return Buffer.from(stream.output.getBytes(), 'latin1');
}
