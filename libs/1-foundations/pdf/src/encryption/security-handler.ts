import type { Budget } from '../budget.js';
import { PdfRejected } from '../pdf-rejected.js';
import { WITH_REPEATED_KEY } from '../syntax/read-value.js';
import {
  nameOf,
  PdfStream,
  PdfString,
  type PdfDict,
  type PdfRef,
  type PdfValue,
  type Resolve,
} from '../syntax/values.js';
import { permissionsOf, type Access, type Permissions } from './access.js';
import { unlockAes256 } from './aes256-key.js';
import { CIPHERS, type Cipher, type Direction } from './ciphers.js';
import { unlockLegacy } from './legacy-key.js';
import { readSettings, type EncryptionSettings } from './read-settings.js';

/** Far more than any revision uses of a password. */
const PASSWORD_CHARACTERS = 1024;

/** The standard security handler, opened with the user's or the owner's password. */
export class SecurityHandler {
  readonly permissions: Permissions;
  readonly #fileKey: Buffer;
  private readonly settings: EncryptionSettings;
  private readonly stringCipher: Cipher;

  constructor(
    dict: PdfDict,
    fileId: Buffer,
    password: string,
    private readonly resolve: Resolve,
    private readonly budget: Budget,
  ) {
    const settings = (this.settings = readSettings(dict, resolve));
    this.stringCipher = settings.cipherFor('StrF');
    const unlock = (text: string): Access | undefined =>
      settings.revision < 5
        ? unlockLegacy(settings, fileId, text, budget)
        : unlockAes256(settings, text, budget);
    // A file that needs no password ignores a wrong one, as a file without encryption does.
    const access = (password && unlock(password.slice(0, PASSWORD_CHARACTERS))) || unlock('');
    if (!access) {
      throw new PdfRejected(
        'password-required',
        password
          ? 'The password is wrong: it is neither the user nor the owner password of the PDF.'
          : 'The PDF needs a password to open, and none was given.',
      );
    }
    this.#fileKey = access.fileKey;
    this.permissions = permissionsOf(access, settings.revision);
  }

  /** A copy of the object `owner`, with its strings and its stream's data converted. */
  convert(direction: Direction, owner: PdfRef, object: PdfValue): PdfValue {
    const apply = (cipher: Cipher, data: Buffer): Buffer => {
      this.budget.spend('cipherCalls');
      return cipher(direction, this.#fileKey, owner, data);
    };
    const copyDict = (dict: PdfDict): PdfDict => {
      // A signature's value is never encrypted. Its /Type is optional, but /ByteRange is not.
      const exempt = dict.has('ByteRange') ? 'Contents' : undefined;
      const copied = new Map(
        [...dict].map(([key, value]) => [key, key === exempt ? value : copy(value)]),
      );
      if (WITH_REPEATED_KEY.has(dict)) WITH_REPEATED_KEY.add(copied);
      return copied;
    };
    const copy = (value: PdfValue): PdfValue => {
      if (value instanceof PdfString) {
        return new PdfString(apply(this.stringCipher, value.bytes), value.form);
      }
      if (value instanceof Map) return copyDict(value);
      if (Array.isArray(value)) return value.map(copy);
      if (!(value instanceof PdfStream) || nameOf(value.dict.get('Type')) === 'XRef') return value;
      return new PdfStream(copyDict(value.dict), () =>
        apply(this.streamCipher(value.dict), value.data()),
      );
    };
    return copy(object);
  }

  private streamCipher(dict: PdfDict): Cipher {
    const { resolve, settings } = this;
    const first = (key: string): PdfValue => resolve([resolve(dict.get(key))].flat()[0]);
    if (nameOf(first('Filter')) === 'Crypt') {
      const parameters = first('DecodeParms');
      const name = parameters instanceof Map ? resolve(parameters.get('Name')) : null;
      return settings.cipherNamed(nameOf(name));
    }
    const type = nameOf(resolve(dict.get('Type')));
    if (type === 'Metadata' && !settings.encryptsMetadata) return CIPHERS.None;
    return settings.cipherFor(type === 'EmbeddedFile' ? 'EFF' : 'StmF');
  }
}
