import { createHash } from 'node:crypto';
import { CheckFailed, hashWeakness, reason } from '#pki';
import { hashNamed } from '../algorithms.js';
import type { JadesSignature } from '../read/jades-signature.js';
import {
  fromBase64url,
  type JsonObject,
  listOf,
  objectOf,
  textOf,
  toBase64url,
} from '../read/json.js';
import { signedInHttpMessage } from './http-message.js';
import { MECHANISMS, type SignedData } from './signed-data.js';

const MISSING: SignedData = { reasons: [reason('content-missing')] };

/** Finds the signed data for each signature of a file. They share the large buffers. */
export class DataSource {
  private readonly found = new Map<boolean, SignedData>();

  /**
   * @param enclosed The file's payload, as it is written.
   * @param detached The data that came with the file.
   */
  constructor(
    private readonly enclosed: string | undefined,
    private readonly detached?: Buffer,
  ) {}

  of({ signed, isEncoded }: JadesSignature): SignedData {
    if (signed.sigD === undefined) return this.payload(isEncoded);
    if (this.enclosed) throw new CheckFailed('it signs detached data, but the file has a payload');
    const sigD = objectOf(signed.sigD);
    const names = listOf(sigD.pars).map(textOf);
    if (names.length === 0) throw new CheckFailed('its sigD names no data');
    switch (sigD.mId) {
      case MECHANISMS.byUriHash:
        return byHash(sigD, names.length, this.payload(isEncoded));
      case MECHANISMS.byUri:
        return names.length === 1 ? this.payload(isEncoded) : MISSING;
      case MECHANISMS.httpHeaders:
        if (isEncoded) throw new CheckFailed('it signs HTTP headers, but its b64 is not false');
        return this.detached ? signedInHttpMessage(this.detached, names) : MISSING;
      default:
        return { reasons: [reason('format-unsupported', 'Its sigD has an unknown mechanism.')] };
    }
  }

  private payload(isEncoded: boolean): SignedData {
    if (!this.found.has(isEncoded)) this.found.set(isEncoded, this.read(isEncoded));
    return this.found.get(isEncoded)!;
  }

  private read(isEncoded: boolean): SignedData {
    const { enclosed, detached } = this;
    if (enclosed) {
      // UTF-8 has no form for half a surrogate pair, so different texts would give the same bytes.
      if (/\p{Cs}/u.test(enclosed)) throw new CheckFailed('its payload is not Unicode text');
      const payload = Buffer.from(enclosed);
      const content = isEncoded ? fromBase64url(enclosed) : payload;
      const reasons = detached?.equals(content) === false ? [reason('content-changed')] : [];
      return { content: detached ?? content, payload, stamped: payload, reasons };
    }
    if (!detached) return MISSING;
    const payload = isEncoded ? toBase64url(detached) : detached;
    return { content: detached, payload, stamped: payload, reasons: [] };
  }
}

/** The header lists digests, and the payload is empty (ETSI TS 119 182-1, clause 5.2.8.3.3). */
function byHash(sigD: JsonObject, count: number, { content, stamped }: SignedData): SignedData {
  const hash = hashNamed(textOf(sigD.hashM));
  const digests = listOf(sigD.hashV).map((it) => fromBase64url(textOf(it)));
  if (digests.length !== count) throw new CheckFailed('its sigD lacks a digest for each name');
  const payload = Buffer.alloc(0);
  if (!stamped) return { ...MISSING, payload };
  const digest = createHash(hash).update(stamped).digest();
  const reasons = hashWeakness(hash);
  if (!digests.some((it) => it.equals(digest))) reasons.push(reason('content-changed'));
  if (count === 1) return { content, payload, stamped, reasons };
  const others = reason('content-missing', `It signs ${count} files, and one came with it.`);
  return { content, payload, reasons: [...reasons, others] };
}
