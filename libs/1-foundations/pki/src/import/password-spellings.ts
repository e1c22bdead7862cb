/** One password as the bytes that each family of algorithms takes. */
export interface Spelling {
  /** For PKCS#5 and OpenSSL's own PEM encryption. */
  plain: Buffer;
  /** For PKCS#12's derivation: big-endian UTF-16 and a terminator. */
  wide: Buffer;
}

/** The ways in which programs turn one typed password into bytes, the likeliest first. */
export function spellingsOf(password: string): Spelling[] {
  const plain = Buffer.from(password);
  if (password === '') return [wide(''), plain].map((bytes) => ({ plain, wide: bytes }));

  // Keyboards differ on whether an accented letter is one character or two.
  const forms = new Set([password, password.normalize('NFC'), password.normalize('NFD')]);
  const spellings = [...forms].map((form) => ({ plain: Buffer.from(form), wide: wide(form) }));
  // OpenSSL before 1.1.0 widened each byte of UTF-8 as if it were a character.
  if (plain.length > password.length)
    spellings.push({ plain, wide: wide(plain.toString('latin1')) });
  return spellings;
}

function wide(text: string): Buffer {
  return Buffer.from(`${text}\0`, 'utf16le').swap16();
}
