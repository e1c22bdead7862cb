import {
  type ChainCertificate,
  etsiStatusOf,
  isIntact,
  reason,
  type ReasonCode,
  reportOn,
  type SignatureReport,
  worstOf,
} from '#pki';

const TIME = '2030-01-02T03:04:05.000Z';

export function certificateOf(
  name: string,
  more: Partial<ChainCertificate> = {},
): ChainCertificate {
  return {
    subject: `CN=${name},C=DE`,
    issuer: 'CN=Example Root,C=DE',
    serialNumber: '0a1b2c',
    notBefore: '2029-01-01T00:00:00.000Z',
    notAfter: '2032-01-01T00:00:00.000Z',
    sha256: 'c'.repeat(64),
    trustAnchor: false,
    revocation: null,
    ...more,
  };
}

/** A PDF's signature with these reasons. */
export function entryOf(codes: ReasonCode[], more: Partial<SignatureReport> = {}): SignatureReport {
  const reasons = codes.map((code) => reason(code));
  const judgement = { reasons, intact: isIntact(reasons) !== false };
  const entry = { ...reportOn(judgement, new Date(TIME)), signer: certificateOf('Example Ltd') };
  const trusted = entry.verdict === 'VALID';
  return { format: 'pades', ...entry, trusted, ...etsiStatusOf({ ...entry, ...more }), ...more };
}

export function verificationOf(...signatures: SignatureReport[]) {
  const verdicts = signatures.map(({ verdict }) => verdict);
  return {
    id: 'ver_example',
    verdict: verdicts.length > 0 ? worstOf(verdicts) : ('UNSIGNED' as const),
    document: { name: 'lease.pdf', size: 12_345, sha256: 'd'.repeat(64) },
    createdAt: TIME,
    signatures,
  };
}
