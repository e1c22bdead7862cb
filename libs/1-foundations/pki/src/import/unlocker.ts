import { createHash, createHmac } from 'node:crypto';
import type { Element } from '../asn1/element.js';
import { Oid } from '../asn1/oids.js';
import {
  type Cipher,
  CIPHERS,
  type Hash,
  HASHES,
  HMACS,
  LEGACY_SCHEMES,
  lookUp,
  SHA1,
} from './algorithms.js';
import { CredentialInvalid } from './credential-invalid.js';
import { decrypt } from './decrypt.js';
import { KeyDerivation, Purpose } from './key-derivation.js';
import { checkLimit } from './limits.js';
import { type Spelling, spellingsOf } from './password-spellings.js';

const MAX_MAC_KEY_BYTES = 128;

/** Opens the password-protected parts of one credential. */
export class Unlocker {
  private readonly derivation = new KeyDerivation();
  private spellings: Spelling[];
  private refusal: string;

  constructor(password: string) {
    checkLimit('password characters', password.length);
    this.spellings = spellingsOf(password);
    this.refusal =
      password === ''
        ? 'The credential is protected by a password, and none was given.'
        : 'The password is wrong.';
  }

  /** Checks a PKCS#12 file's MacData (RFC 7292, 4; RFC 9579). */
  async checkMac(macData: Element, content: Buffer): Promise<void> {
    const expected = macData.at(0).at(1).bytes;
    await this.withPassword(async (spelling) => {
      const { hash, key } = await this.macKey(macData, spelling);
      return createHmac(hash.name, key).update(content).digest().equals(expected) || undefined;
    });
  }

  /** Decrypts by a PKCS#5 or PKCS#12 scheme, given as its AlgorithmIdentifier. */
  open(scheme: Element, data: Buffer): Promise<Element> {
    return this.withPassword((spelling) =>
      scheme.at(0).oid === Oid.pbes2
        ? this.openPbes2(scheme.at(1), data, spelling)
        : this.openLegacy(scheme, data, spelling),
    );
  }

  /** Decrypts a PEM block with a `DEK-Info` header, whose key comes from EVP_BytesToKey. */
  openPemBlock(cipher: Cipher, iv: Buffer, data: Buffer): Promise<Element> {
    return this.withPassword(({ plain }) => {
      const seed = Buffer.concat([plain, iv.subarray(0, 8)]);
      const first = createHash('md5').update(seed).digest();
      const second = createHash('md5').update(first).update(seed).digest();
      return decrypt(cipher, Buffer.concat([first, second], cipher.keySize), iv, data);
    });
  }

  private async withPassword<T>(
    attempt: (spelling: Spelling) => Promise<T | undefined> | T | undefined,
  ): Promise<T> {
    for (const spelling of this.spellings) {
      const result = await attempt(spelling);
      if (result === undefined) continue;
      this.spellings = [...new Set([spelling, ...this.spellings])];
      this.refusal =
        'The password opens only a part of the credential. Export it again with one password.';
      return result;
    }
    throw new CredentialInvalid('wrong-password', this.refusal);
  }

  private async macKey(macData: Element, spelling: Spelling): Promise<{ hash: Hash; key: Buffer }> {
    const algorithm = macData.at(0).at(0);
    if (algorithm.at(0).oid === Oid.pbmac1) {
      const kdf = algorithm.at(1).at(0);
      const size = kdf.at(1).at(2).count;
      if (size < 1 || size > MAX_MAC_KEY_BYTES) throw new RangeError('The MAC key size is wrong.');
      const hash = lookUp(HMACS, algorithm.at(1).at(1));
      return { hash, key: await this.derivation.pbkdf2(spelling.plain, kdf, size) };
    }
    const hash = lookUp(HASHES, algorithm);
    const iterations = macData.children[2]?.count ?? 1;
    const stretching = { hash, salt: macData.at(1).bytes, iterations };
    const key = await this.derivation.pkcs12(spelling.wide, stretching, Purpose.mac, hash.size);
    return { hash, key };
  }

  private async openPbes2(
    parameters: Element,
    data: Buffer,
    { plain }: Spelling,
  ): Promise<Element | undefined> {
    const cipher = lookUp(CIPHERS, parameters.at(1));
    const key = await this.derivation.pbkdf2(plain, parameters.at(0), cipher.keySize);
    return decrypt(cipher, key, parameters.at(1).at(1).bytes, data);
  }

  private async openLegacy(
    scheme: Element,
    data: Buffer,
    { plain, wide }: Spelling,
  ): Promise<Element | undefined> {
    const { cipher, pbkdf1 } = lookUp(LEGACY_SCHEMES, scheme);
    const salt = scheme.at(1).at(0).bytes;
    const stretching = { hash: pbkdf1 ?? SHA1, salt, iterations: scheme.at(1).at(1).count };
    if (pbkdf1) {
      const derived = await this.derivation.pbkdf1(plain, stretching);
      return decrypt(cipher, derived.subarray(0, 8), derived.subarray(8, 16), data);
    }
    const key = await this.derivation.pkcs12(wide, stretching, Purpose.key, cipher.keySize);
    const iv = await this.derivation.pkcs12(wide, stretching, Purpose.iv, cipher.ivSize);
    return decrypt(cipher, key, iv, data);
  }
}
