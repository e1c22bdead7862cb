import { createHash } from 'node:crypto';
import { hashWeakness, type Reason, reason } from '#pki';
import { hashNamed } from '../algorithms.js';
import type { SignedData } from './signed-data.js';

const MAX_HEAD_BYTES = 2 ** 16;
const MAX_DIGESTS = 4;
const REQUEST_LINE = /^([A-Z]+) (\S+) HTTP\//;

/**
 * What a signature over these header fields signs of an HTTP/1.1 message (ETSI TS 119 182-1, clause
 * 5.2.8.2). The field `Digest` stands for the body.
 */
export function signedInHttpMessage(message: Buffer, names: string[]): SignedData {
  const start = message.toString('latin1', 0, MAX_HEAD_BYTES);
  const blank = /\r?\n\r?\n/.exec(start);
  const fields = fieldsOf(start.slice(0, blank?.index));
  const body = message.subarray(blank ? blank.index + blank[0].length : start.length);
  if (new Set(names).size < names.length || !names.every((name) => fields.has(name))) {
    const detail = 'It signs HTTP headers: send the whole message, with all of them.';
    return { reasons: [reason('content-missing', detail)] };
  }
  const line = (name: string): Buffer => Buffer.from(`${name}: ${fields.get(name)}`, 'latin1');
  const payload = joinLines(names.map(line));
  if (!names.includes('digest')) {
    const reasons = body.length > 0 ? [reason('content-unsigned', 'The body is not signed.')] : [];
    return { content: payload, payload, stamped: payload, reasons };
  }
  return {
    content: body,
    payload,
    stamped: joinLines(names.map((name) => (name === 'digest' ? body : line(name)))),
    reasons: fields
      .get('digest')!
      .split(',', MAX_DIGESTS)
      .flatMap((it) => checkDigest(it.trim(), body)),
  };
}

function fieldsOf(head: string): Map<string, string> {
  const fields = new Map<string, string>();
  const [, method, target] = REQUEST_LINE.exec(head) ?? [];
  if (method) fields.set('(request-target)', `${method.toLowerCase()} ${target}`);
  for (const [, given, value] of head.matchAll(/^([^\s:()]+):(.*)/gm)) {
    const name = given!.toLowerCase();
    fields.set(name, (fields.has(name) ? `${fields.get(name)}, ` : '') + value!.trim());
  }
  return fields;
}

function joinLines(lines: Buffer[]): Buffer {
  return Buffer.concat(lines.flatMap((line) => [Buffer.from('\n'), line]).slice(1));
}

/** `stated` is like `SHA-256=…`, as in RFC 3230. */
function checkDigest(stated: string, body: Buffer): Reason[] {
  const [name = '', value = ''] = stated.split('=');
  const hash = hashNamed(name);
  const fits = createHash(hash).update(body).digest().equals(Buffer.from(value, 'base64'));
  return fits ? hashWeakness(hash) : [reason('content-changed')];
}
