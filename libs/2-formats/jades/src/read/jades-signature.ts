import { CheckFailed } from '#pki';
import { type Component, readComponents } from './components.js';
import {
  fromBase64url,
  type JsonObject,
  type JsonReader,
  listOf,
  objectOf,
  textOf,
} from './json.js';
import type { JwsEntry } from './jws-file.js';

/** These change what is signed, so they count only under the signature. */
const PROTECTED_ONLY = ['crit', 'b64', 'sigD'];

export interface JadesSignature {
  /** The protected header and the signature value in base64url, as they are written. */
  encodedHeader: string;
  encodedValue: string;
  value: Buffer;
  /** The protected header. */
  signed: JsonObject;
  /** From `x5c`, the signer's first. */
  certificates: Buffer[];
  /** Whether the payload is signed in base64url. See RFC 7797. */
  isEncoded: boolean;
  components: Component[];
}

/** Throws `CheckFailed` for a malformed signature. */
export function readSignature(entry: JwsEntry, json: JsonReader): JadesSignature {
  if (entry.protected === undefined) throw new CheckFailed('it has no protected header');
  const [encodedHeader, encodedValue] = [textOf(entry.protected), textOf(entry.signature)];
  const signed = json.object(fromBase64url(encodedHeader));
  const unsigned = objectOf(entry.header ?? {});
  if (Object.keys(unsigned).some((it) => Object.hasOwn(signed, it) || PROTECTED_ONLY.includes(it)))
    throw new CheckFailed('its unprotected header has a parameter of the protected one');
  const { b64 = true } = signed;
  if (typeof b64 !== 'boolean') throw new CheckFailed('its b64 is neither true nor false');
  // A reader that does not know b64 would otherwise accept another payload.
  if (!b64 && !listOf(signed.crit).includes('b64'))
    throw new CheckFailed('its b64 is not listed in crit');
  return {
    encodedHeader,
    encodedValue,
    value: fromBase64url(encodedValue),
    signed,
    certificates: listOf(signed.x5c ?? unsigned.x5c).map((it) => Buffer.from(textOf(it), 'base64')),
    isEncoded: b64,
    components: readComponents(unsigned.etsiU, json),
  };
}
