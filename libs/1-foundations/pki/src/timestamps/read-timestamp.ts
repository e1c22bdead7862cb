import { AsnConvert } from '@peculiar/asn1-schema';
import { TSTInfo } from '@peculiar/asn1-tsp';
import { CheckFailed } from '../asn1/check-failed.js';
import { Oid } from '../asn1/oids.js';
import { hasPurpose, isValidAt } from '../certificates/certificate-checks.js';
import { checkSigner } from '../cms/check-signer.js';
import { readSignedData } from '../cms/read-signed-data.js';
import type { Timestamp } from './timestamp.js';

export interface TimestampContent extends Timestamp {
  imprint: { algorithm: string; digest: Buffer };
  nonce?: Buffer;
}

/** Checks that a timestamp authority signed the token. The caller compares the imprint. */
export function readTimestamp(token: Buffer): TimestampContent {
  const data = readSignedData(token);
  if (data.contentType !== Oid.tstInfo || !data.content) {
    throw new CheckFailed('it is not a timestamp token');
  }
  const authority = checkSigner(data, data.content);
  const { genTime, messageImprint, nonce } = AsnConvert.parse(data.content, TSTInfo);
  if (!hasPurpose(authority, Oid.timeStamping)) {
    throw new CheckFailed('its certificate lacks the timeStamping key usage');
  }
  if (!isValidAt(authority, genTime)) {
    throw new CheckFailed('its certificate is not valid at the time that it states');
  }
  const others = data.certificates.filter((certificate) => certificate !== authority);
  return {
    token,
    time: genTime,
    certificates: [authority, ...others].map(({ raw }) => raw),
    imprint: {
      algorithm: messageImprint.hashAlgorithm.algorithm,
      digest: Buffer.from(messageImprint.hashedMessage.buffer),
    },
    nonce: nonce && Buffer.from(nonce),
  };
}
