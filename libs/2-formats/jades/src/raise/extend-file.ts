import { type Content, type ExtendingFile, materialOf, NotQuick, type TaskContext } from '#pki';
import { JadesRejected, tooComplex } from '../jades-rejected.js';
import { type Component, validationDataIn } from '../read/components.js';
import { type JadesSignature, readSignature } from '../read/jades-signature.js';
import { JsonReader, objectOf } from '../read/json.js';
import { countersignatureOf, type JwsFile, readJwsFile, writeJwsFile } from '../read/jws-file.js';
import { digestOf } from '../sign/envelope.js';
import { certificateOf } from '../verify/check-signer.js';
import { DataSource } from '../verify/data-source.js';
import { type Raised, raiseJades } from './raise-jades.js';

/** The signatures are raised on the event loop. Their payload is not, and does not count. */
const MAX_SIGNATURES_MIB = 32;

/** Absent if the document is the JWS itself. */
type Detached = { signature?: Buffer };

/** Takes each signature of a JWS to the level. A compact one becomes JSON, which has `etsiU`. */
export async function extendJades(extending: ExtendingFile): Promise<Buffer> {
  const { document, signature } = extending;
  const etsiU: Component['written'][][] = [];
  const found = await document.run(inspectJws, { signature });
  for (const [index, { signers, ...raised }] of found.entries()) {
    const components = await raiseJades(raised, {
      ...extending,
      algorithm: 'SHA-256',
      signatureData: (token, known) => extending.signatureData(token, signers, known),
      digestWith: (tail) => document.run(digestOfStamped, { signature, index, tail }),
    });
    etsiU.push(components.map(({ written }) => written));
  }
  return document.run(withComponents, { signature, etsiU });
}

export function inspectJws(
  content: Content,
  detached: Detached,
  context: TaskContext,
): (Raised & { signers: Buffer[] })[] {
  const json = new JsonReader();
  const { entries } = open(content, detached, context);
  if (JSON.stringify(entries).length > MAX_SIGNATURES_MIB * 2 ** 20)
    throw tooComplex(`${MAX_SIGNATURES_MIB} MiB of signatures and validation data`);
  return entries.map((entry) => {
    const own = readSignature(entry, json);
    const all = withCountersignatures(own, json);
    const certificates = all.flatMap((it) => it.certificates);
    const data = validationDataIn(all.flatMap(({ components }) => components));
    const pool = materialOf({ ...data, certificates: [...certificates, ...data.certificates] });
    const signers = all.flatMap(
      (it) => certificateOf(it, pool.certificates).certificate?.raw ?? [],
    );
    if (signers.length < all.length) {
      const message = "The signature does not enclose its signer's certificate.";
      throw new JadesRejected('changes-forbidden', message);
    }
    const { encodedHeader, encodedValue, components } = own;
    return { encodedHeader, encodedValue, components, certificates, signers };
  });
}

export function digestOfStamped(
  content: Content,
  { index, tail, ...detached }: Detached & { index: number; tail: Buffer },
  context: TaskContext,
): Buffer {
  const { payload, entries } = open(content, detached, context);
  const source = new DataSource(payload, detached.signature && content.whole());
  const { stamped } = source.of(readSignature(entries[index]!, new JsonReader()));
  return digestOf('SHA-256', stamped!, tail);
}

export function withComponents(
  content: Content,
  { etsiU, ...detached }: Detached & { etsiU: Component['written'][][] },
  context: TaskContext,
): Buffer {
  const { serialization, payload, entries } = open(content, detached, context);
  return writeJwsFile({
    serialization: serialization === 'compact' ? 'flattened' : serialization,
    payload,
    entries: entries.map((entry, index) => ({
      ...entry,
      header: { ...objectOf(entry.header ?? {}), etsiU: etsiU[index] },
    })),
  });
}

function open(content: Content, { signature }: Detached, { quick }: TaskContext): JwsFile {
  if (quick) throw new NotQuick();
  const file = readJwsFile(signature ?? content.whole())!;
  if (!file.hasOtherMembers) return file;
  const message = 'The file is a JWS with further members, which no one has signed.';
  throw new JadesRejected('changes-forbidden', message);
}

function withCountersignatures(signature: JadesSignature, json: JsonReader): JadesSignature[] {
  const inside = signature.components
    .filter(({ name }) => name === 'cSig')
    .flatMap(({ value }) => countersignatureOf(value).entries)
    .flatMap((entry) => withCountersignatures(readSignature(entry, json), json));
  return [signature, ...inside];
}
