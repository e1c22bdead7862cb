import { createPublicKey, type KeyObject, verify } from 'node:crypto';
import { z } from 'zod';
import { type HeadClaim, keyFingerprint, signedBytesOf } from '#accounts/chain-format';
import { CommandError } from '../command-error.js';
import { linesOf, parseJson } from './read-lines.js';

const MAX_LINES = 100;

const Head = z.object({
  organizationId: z.string().regex(/^\w+$/),
  count: z.int().min(0),
  hash: z.string().regex(/^([\da-f]{64})?$/),
  signedAt: z.iso.datetime(),
  publicKey: z.string(),
  fingerprint: z.string(),
  signature: z.base64(),
});

export type CheckedHead = HeadClaim & { fingerprint: string };

/** A head whose signature is right. @param pinned The key's file, or its fingerprint. */
export async function readHead(file: string, pinned?: string): Promise<CheckedHead> {
  const { data: head } = Head.safeParse(parseJson(await smallFile(file)));
  if (!head) throw new CommandError(`${file} is not a head, as \`quillgate audit head\` saves it.`);
  const key = keyIn(head.publicKey, file);
  const fingerprint = keyFingerprint(key);
  const expected = pinned === undefined ? head.fingerprint : await fingerprintOf(pinned);
  if (fingerprint !== expected || fingerprint !== head.fingerprint) {
    throw new CommandError(
      `The head is forged, or from another installation. Its key's fingerprint is ${fingerprint}, which is not the expected one.`,
    );
  }
  if (!verify(null, signedBytesOf(head), key, Buffer.from(head.signature, 'base64'))) {
    throw new CommandError("The head's signature is wrong. The head was changed or forged.");
  }
  return head;
}

async function fingerprintOf(pinned: string): Promise<string> {
  const hex = pinned.replaceAll(':', '').toLowerCase();
  if (/^[\da-f]{64}$/.test(hex)) return hex;
  const text = await smallFile(pinned);
  // The answer of the key's route, or an earlier head, does as well as PEM.
  const { data: json } = Head.pick({ publicKey: true }).safeParse(parseJson(text));
  return keyFingerprint(keyIn(json?.publicKey ?? text, pinned));
}

function keyIn(pem: string, file: string): KeyObject {
  try {
    const key = createPublicKey(pem);
    if (key.asymmetricKeyType === 'ed25519') return key;
  } catch {
    // Refused below.
  }
  throw new CommandError(`${file} does not hold an Ed25519 public key.`);
}

async function smallFile(file: string): Promise<string> {
  const lines: string[] = [];
  for await (const line of linesOf(file)) if (lines.push(line) === MAX_LINES) break;
  return lines.join('\n');
}
