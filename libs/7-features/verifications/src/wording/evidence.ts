import type { ChainCertificate, RevocationReport } from '#pki';
import type { Entry, Facts, Section } from './account.js';
import { linesOf, MAX_PARTS, quoted, shown, timeOf } from './text.js';

const LEVELS: Record<NonNullable<Entry['level']>, string> = {
  B: 'B: the signature alone',
  T: 'T: it carries a timestamp',
  LT: 'LT: it carries a timestamp and revocation evidence',
  LTA: 'LTA: it carries a timestamp and revocation evidence, under a further timestamp',
};

const SOURCES: Record<NonNullable<RevocationReport['source']>, string> = {
  ocsp: "An answer of the issuer's status service (OCSP)",
  crl: "The issuer's revocation list (CRL)",
};

export function evidenceFor(entry: Entry): Section[] {
  return [
    ...ownChainOf(entry),
    ...sectionsOf("Timestamp's certificate", entry.timestampChain),
    ...trustedListOf(entry),
    { heading: 'Technical result', facts: technicalFacts(entry) },
  ];
}

function ownChainOf({ chain, signer }: Entry): Section[] {
  if (chain.length > 0 || !signer) return sectionsOf('Certificate', chain);
  const facts = { ...identityOf(signer), 'Chain and revocation': 'Not recorded.' };
  return [{ heading: 'Certificate', facts }];
}

function sectionsOf(heading: string, chain: ChainCertificate[]): Section[] {
  return chain.map((certificate, index) => ({
    heading: chain.length > 1 ? `${heading} ${index + 1} of ${chain.length} in the chain` : heading,
    facts: {
      ...identityOf(certificate),
      'End of the chain': index === chain.length - 1 ? endOf(certificate) : undefined,
      Revocation: certificate.trustAnchor ? undefined : revocationOf(certificate.revocation),
    },
  }));
}

function identityOf(certificate: NonNullable<Entry['signer']>): Facts {
  return {
    'Issued to': shown(certificate.subject),
    'Issued by': shown(certificate.issuer),
    'Serial number': shown(certificate.serialNumber),
    'Period of use': `${timeOf(certificate.notBefore)} to ${timeOf(certificate.notAfter)}`,
    'SHA-256': certificate.sha256,
  };
}

function endOf({ trustAnchor }: ChainCertificate): string {
  return trustAnchor
    ? 'The workspace trusts this certificate, as one of its roots or through a trusted list.'
    : 'The workspace does not trust this certificate, and no trusted issuer was found for it.';
}

function revocationOf(revocation: RevocationReport | null): string {
  if (!revocation) return 'Not checked, since the chain had failed another check.';
  const { status, source, embedded, thisUpdate, nextUpdate, revokedAt } = revocation;
  if (status === 'unknown') return 'Not known: no usable answer could be had from the issuer.';
  if (!source || !thisUpdate) return 'Not checked: the certificate does not provide for a check.';
  return [
    revokedAt ? `Revoked at ${timeOf(revokedAt)}.` : `Not revoked as of ${timeOf(thisUpdate)}.`,
    `${SOURCES[source]}, ${embedded ? 'enclosed in the file' : 'fetched from the issuer'}.`,
    `Issued ${timeOf(thisUpdate)}${nextUpdate ? `, next update ${timeOf(nextUpdate)}` : ''}.`,
  ].join('\n');
}

function trustedListOf({ trustService: service, trustedListSequence }: Entry): Section[] {
  if (!service) return [];
  const facts = {
    List: `${shown(service.territory)}, from the lists named ${quoted(service.list)}`,
    'Sequence number': trustedListSequence?.toString(),
    Provider: shown(service.provider),
    Service: shown(service.name),
    'Status at the time': shown(service.status),
  };
  return [{ heading: 'Trusted list', facts }];
}

function technicalFacts(entry: Entry): Facts {
  const { indication, subIndication, level, fieldName } = entry;
  const isStricter = entry.verdict === 'INVALID' && indication !== 'TOTAL-FAILED';
  // An untrusted timestamp's detail is a whole message for programmers. Its chain shows the cause.
  const details = entry.reasons.flatMap(({ code, detail }) =>
    detail && code !== 'timestamp-untrusted' ? [detail] : [],
  );
  return {
    'ETSI EN 319 102-1':
      [indication, subIndication].filter(Boolean).join(', ') +
      (isStricter
        ? '\nThe standard leaves this case open. This service counts it as not valid.'
        : ''),
    Findings: linesOf(details, (detail) => shown(detail)),
    'Judged as of': timeOf(entry.validationTime),
    Format: entry.format.toUpperCase().replace('ADES', 'AdES').replace('ASIC', 'ASiC-'),
    Level: level ? LEVELS[level] : undefined,
    'Form field': fieldName ? shown(fieldName) : undefined,
    'SHA-256 of what it covers': entry.intact
      ? linesOf(
          entry.signedData,
          ({ name, sha256 }) =>
            name && entry.signedData.length > 1 ? `${quoted(name)}\n${sha256}` : sha256,
          MAX_PARTS,
        )
      : undefined,
  };
}
