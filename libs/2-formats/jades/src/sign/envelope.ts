import { createHash } from 'node:crypto';
import {
  CheckFailed,
  type Content,
  DIGEST_ALGORITHMS,
  type DigestAlgorithm,
  MAX_SIGNERS,
  NotQuick,
  type TaskContext,
} from '#pki';
import { JadesRejected } from '../jades-rejected.js';
import { readSignature } from '../read/jades-signature.js';
import { encodeJson, type JsonObject, JsonReader, toBase64url } from '../read/json.js';
import {
  isJson,
  type JwsEntry,
  type JwsFile,
  looksLikeJws,
  readJwsFile,
  writeJwsFile,
} from '../read/jws-file.js';

/** Reading more of someone else's JSON can take longer than the event loop can spare. */
const QUICK_BYTES = 2 ** 15;

interface Enclosure {
  /** As it is signed. */
  payload: () => Buffer;
  /** The JWS that the new signature joins. */
  earlier?: JwsFile;
  /** What the new signature must state as the earlier ones do. */
  inherited?: JsonObject;
}

/** Completes the protected header, and hashes the signing input. */
export function planJws(
  content: Content,
  input: { header: JsonObject; algorithm: DigestAlgorithm; isCompact: boolean },
  { quick }: TaskContext,
): { encodedHeader: string; digest: Buffer } {
  const { payload, earlier, inherited } = enclosureOf(content.whole(), quick);
  if (earlier && input.isCompact)
    throw forbidden('The document is signed already, and a compact JWS holds only one signature.');
  const encodedHeader = encodeJson({ ...input.header, ...inherited });
  return { encodedHeader, digest: digestOf(input.algorithm, `${encodedHeader}.`, payload()) };
}

/** The digest of the payload followed by `tail`. */
export function digestOfPayload(
  content: Content,
  { algorithm, tail }: { algorithm: DigestAlgorithm; tail: Buffer },
  { quick }: TaskContext,
): Buffer {
  return digestOf(algorithm, enclosureOf(content.whole(), quick).payload(), tail);
}

export function envelopInJws(
  content: Content,
  { entry, serialization }: { entry: JwsEntry; serialization: JwsFile['serialization'] },
  { quick }: TaskContext,
): Buffer {
  const { payload, earlier } = enclosureOf(content.whole(), quick);
  return writeJwsFile({
    serialization,
    payload: earlier?.payload ?? payload(),
    entries: [...(earlier?.entries ?? []), entry],
  });
}

export function digestOf(algorithm: DigestAlgorithm, ...parts: (string | Buffer)[]): Buffer {
  const hash = createHash(DIGEST_ALGORITHMS[algorithm].hash);
  for (const part of parts) hash.update(part);
  return hash.digest();
}

function enclosureOf(file: Buffer, quick: boolean): Enclosure {
  const { earlier, headers = [] } = readEarlier(file, quick) ?? {};
  if (!earlier) return { payload: () => toBase64url(file) };
  const { payload, hasOtherMembers } = earlier;
  if (!payload)
    throw forbidden('The document is a detached signature. Send the file that it signs.');
  if (hasOtherMembers)
    throw forbidden('The document is a JWS with further members, which no one has signed.');
  if (headers.length >= MAX_SIGNERS)
    throw forbidden(`The document has ${MAX_SIGNERS} signatures, which is the limit.`);
  const [{ cty, b64 = true } = {}] = headers;
  if (headers.some((it) => (it.b64 ?? true) !== b64))
    throw forbidden("The document's signatures disagree on whether its payload is base64url.");
  return {
    earlier,
    payload: () => Buffer.from(payload),
    inherited: {
      cty: typeof cty === 'string' ? cty : 'octet-stream',
      ...(!b64 && { b64, crit: ['b64'] }),
    },
  };
}

/** A file that is not a readable JWS is enclosed like any other. */
function readEarlier(
  file: Buffer,
  quick: boolean,
): { earlier: JwsFile; headers: JsonObject[] } | undefined {
  if (isJson(file) ? !file.includes('"protected"') : !looksLikeJws(file)) return undefined;
  if (quick && file.length > QUICK_BYTES) throw new NotQuick();
  const json = new JsonReader();
  try {
    const earlier = readJwsFile(file, json);
    return (
      earlier && { earlier, headers: earlier.entries.map((it) => readSignature(it, json).signed) }
    );
  } catch (error) {
    if (error instanceof JadesRejected || error instanceof CheckFailed) return undefined;
    throw error;
  }
}

function forbidden(message: string): JadesRejected {
  return new JadesRejected('changes-forbidden', message);
}
