import { CheckFailed, MAX_SIGNERS } from '#pki';
import { JadesRejected, tooComplex } from '../jades-rejected.js';
import { isObject, type JsonObject, JsonReader, listOf, objectOf, textOf } from './json.js';

const WINDOW = 4096;
const BYTE_ORDER_MARK = Buffer.from('\ufeff');
const JSON_OBJECT = /^\s*\{\s*["}]/;
const SIGNATURE_MEMBERS = ['protected', 'header', 'signature'];

/** One signature as the JSON serializations of RFC 7515 have it. */
export interface JwsEntry {
  protected?: unknown;
  header?: unknown;
  signature?: unknown;
}

export interface JwsFile {
  serialization: 'compact' | 'flattened' | 'general';
  /** As it is written. Absent if the payload is detached. */
  payload?: string;
  entries: JwsEntry[];
  /** It has members that RFC 7515 does not define. No signature covers them. */
  hasOtherMembers: boolean;
}

/** Whether a file starts as a JSON object or as a compact JWS does. */
export function looksLikeJws(file: Buffer): boolean {
  return isJson(file) || isCompact(file);
}

export function isJson(file: Buffer): boolean {
  return JSON_OBJECT.test(file.toString('utf8', 0, WINDOW));
}

function isCompact(file: Buffer): boolean {
  const [start = ''] = /^[\w-]*/.exec(file.toString('utf8', 0, WINDOW).trimStart())!;
  return isJson(Buffer.from(start, 'base64url')) && file.includes('.');
}

/** Returns nothing for a file that is no JWS. Throws `JadesRejected` if it cannot be read. */
export function readJwsFile(file: Buffer, json = new JsonReader()): JwsFile | undefined {
  const bytes = file.subarray(file.subarray(0, 3).equals(BYTE_ORDER_MARK) ? 3 : 0);
  try {
    if (isJson(bytes)) return fromJson(json.object(bytes));
    return isCompact(bytes) ? fromCompact(bytes.toString('latin1').trim()) : undefined;
  } catch (error) {
    if (!(error instanceof CheckFailed)) throw error;
    throw new JadesRejected('damaged', `The file cannot be read as a JWS: ${error.message}.`);
  }
}

function fromCompact(text: string): JwsFile {
  const [header, payload, signature, ...more] = text.split('.', 4);
  if (signature === undefined || more.length > 0)
    throw new CheckFailed('it does not have three parts');
  if (/[^ -~]/.test(text))
    throw new CheckFailed('it has characters that a compact JWS cannot have');
  return {
    serialization: 'compact',
    payload: payload || undefined,
    entries: [{ protected: header, signature }],
    hasOtherMembers: false,
  };
}

function fromJson({ payload, signatures, ...rest }: JsonObject): JwsFile | undefined {
  const listed: unknown[] = Array.isArray(signatures) ? signatures : [];
  if (![rest, ...listed].some(isEntry)) return undefined;
  const isGeneral = signatures !== undefined;
  if (isGeneral && SIGNATURE_MEMBERS.some((name) => name in rest))
    throw new CheckFailed('it mixes the general and the flattened serialization');
  const entries = isGeneral ? listOf(signatures).map(objectOf) : [rest];
  if (entries.length > MAX_SIGNERS) throw tooComplex(`${MAX_SIGNERS} signatures`);
  return {
    serialization: isGeneral ? 'general' : 'flattened',
    payload: textOf(payload ?? '') || undefined,
    entries,
    hasOtherMembers: [rest, ...entries]
      .flatMap((it) => Object.keys(it))
      .some((name) => !SIGNATURE_MEMBERS.includes(name)),
  };
}

/** Much ordinary JSON has a member called `signature`. */
function isEntry(value: unknown): boolean {
  if (!isObject(value) || !('signature' in value)) return false;
  const { protected: encoded, header } = value;
  if (typeof encoded !== 'string') return isObject(header) && 'alg' in header;
  return isJson(Buffer.from(encoded.slice(0, WINDOW), 'base64url'));
}

/** The value of a `cSig` component. */
export function countersignatureOf(value: unknown): JwsFile {
  const file = typeof value === 'string' ? fromCompact(value) : fromJson(objectOf(value));
  if (!file) throw new CheckFailed('it is not a JWS');
  return file;
}

/** A payload that is given as a buffer is base64url. */
export function writeJwsFile({
  serialization,
  payload,
  entries,
}: Pick<JwsFile, 'serialization' | 'entries'> & { payload?: string | Buffer }): Buffer {
  const [first] = entries as { protected: string; signature: string }[];
  if (serialization === 'compact')
    return concatenated(`${first!.protected}.`, payload ?? '', `.${first!.signature}`);
  const rest = serialization === 'general' ? { signatures: entries } : first;
  return Buffer.isBuffer(payload)
    ? concatenated('{"payload":"', payload, `",${JSON.stringify(rest).slice(1)}`)
    : Buffer.from(JSON.stringify({ payload, ...rest }));
}

function concatenated(...parts: (string | Buffer)[]): Buffer {
  return Buffer.concat(parts.map((it) => (Buffer.isBuffer(it) ? it : Buffer.from(it))));
}
