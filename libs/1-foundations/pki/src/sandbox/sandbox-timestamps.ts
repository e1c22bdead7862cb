import { randomBytes } from 'node:crypto';
import { der, oid, sequence, smallInteger, Tag } from '../asn1/der.js';
import { Element } from '../asn1/element.js';
import { Oid } from '../asn1/oids.js';
import { hashWith } from '../certificates/algorithms.js';
import { remembered } from '../certificates/parsed-once.js';
import { createCmsBuilder } from '../cms/cms-builder.js';
import type { KeyMaterial } from '../keys/key-material.js';
import { signWithKey } from '../keys/sign-with-key.js';

/**
 * The policy is in the OID arc that ITU-T X.660 reserves for examples, since the sandbox guarantees
 * nothing.
 */
const POLICY = oid('2.999.1');
const GRANTED = sequence(smallInteger(0));

const builderOf = remembered(({ chain }: KeyMaterial) => createCmsBuilder(chain, Oid.tstInfo));

/**
 * Answers a request from `requestTimestamp` as an RFC 3161 authority would, so it can be that
 * function's `post`. The key comes from `issueSandboxTimestampAuthority`.
 */
export async function answerTimestampRequest(key: KeyMaterial, request: Buffer): Promise<Buffer> {
  const [, messageImprint, ...optional] = Element.parse(request).children;
  const nonce = optional.find(({ tag }) => tag === Tag.integer);
  const time = new Date().toISOString().replace(/[-:T]|\.\d+/g, '');
  const info = sequence(
    smallInteger(1),
    POLICY,
    messageImprint!.received,
    der(Tag.integer, Buffer.of(1), randomBytes(16)),
    der(Tag.generalizedTime, Buffer.from(time)),
    ...(nonce ? [der(Tag.integer, nonce.bytes)] : []),
  );
  const { toBeSigned, withValue } = builderOf(key).prepare(hashWith(Oid.sha256, info));
  return sequence(GRANTED, withValue(await signWithKey(key.privateKey)(toBeSigned), info));
}
