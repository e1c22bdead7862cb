import { CheckFailed } from '../asn1/check-failed.js';
import { Oid } from '../asn1/oids.js';
import { hasPurpose, isValidAt } from '../certificates/certificate-checks.js';
import { checkSigner } from '../cms/check-signer.js';
import { readSignedData } from '../cms/read-signed-data.js';
import type { Timestamp } from './timestamp.js';
import { readTstInfo, type TimestampInfo } from './tst-info.js';

export type TimestampContent = Timestamp & TimestampInfo;

/** Checks that a timestamp authority signed the token. The caller compares the imprint. */
export function readTimestamp(token: Buffer): TimestampContent {
  const data = readSignedData(token);
  if (data.contentType !== Oid.tstInfo || !data.content) {
    throw new CheckFailed('it is not a timestamp token');
  }
  const authority = checkSigner(data, data.content);
  const info = readTstInfo(data.content);
  if (!hasPurpose(authority, Oid.timeStamping)) {
    throw new CheckFailed('its certificate lacks the timeStamping key usage');
  }
  if (!isValidAt(authority, info.time)) {
    throw new CheckFailed('its certificate is not valid at the time that it states');
  }
  const others = data.certificates.filter((certificate) => certificate !== authority);
  return { ...info, token, certificates: [authority, ...others].map(({ raw }) => raw) };
}
