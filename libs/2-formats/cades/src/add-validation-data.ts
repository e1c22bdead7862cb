import { der, joinCms, missingFrom, oid, Oid, splitCms, Tag, type ValidationData } from '#pki';

/**
 * Raises a CAdES signature from level T to LT. ETSI EN 319 122-1 wants the data in the SignedData's
 * own `certificates` and `crls`, with OCSP answers in the form of RFC 5940, and not in attributes.
 */
export function addValidationData(cms: Buffer, data: ValidationData): Buffer {
  const parts = splitCms(cms);
  const format = oid(Oid.ocspResponseFormat);
  const answers = data.ocspResponses.map((answer) => der(Tag.context1, format, answer));
  parts.certificates.push(...missingFrom(parts.certificates, data.certificates));
  parts.revocations.push(...missingFrom(parts.revocations, [...data.crls, ...answers]));
  return joinCms(parts);
}
