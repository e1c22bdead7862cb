import type { ReactNode } from 'react';
import type { Signature } from '#api-types';
import { useWholeList } from '../../api/use-whole-list.js';
import { Facts } from '../../components/facts.js';
import { formatFileSize } from '../../components/file-size.js';
import { Mono } from '../../components/fine-print.js';
import { TextLink } from '../../components/text-link.js';
import { Time } from '../../components/time.js';
import { TitledCard } from '../../components/titled-card.js';
import { commonNameOf } from '../credentials/subject.js';
import { useSenderName } from './use-sender-name.js';
import { FORMATS, LANES, LEVELS } from './wording.js';

export function RequestFacts({ signature }: { signature: Signature }): ReactNode {
  const { kind, format, level, priority, credentialId, apiKeyId, batchId } = signature;
  const credential = useWholeList('GET /v1/credentials').data?.find(
    ({ id }) => id === credentialId,
  );
  const senderName = useSenderName();
  return (
    <TitledCard title="Request">
      <Facts
        of={{
          Kind: kind === 'extension' && 'Extension: it adds no signature',
          Format: FORMATS[format],
          Level: LEVELS[level],
          Lane: LANES[priority],
          Credential:
            kind === 'signature' &&
            (credential ? commonNameOf(credential.subject) : <Mono>{credentialId}</Mono>),
          'Sent by': (
            <TextLink to={`/signatures?apiKeyId=${apiKeyId}`}>{senderName(apiKeyId)}</TextLink>
          ),
          Batch: batchId && (
            <TextLink to={`/batches/${batchId}`}>
              <Mono>{batchId}</Mono>
            </TextLink>
          ),
        }}
      />
    </TitledCard>
  );
}

/** The credential may since have been renewed or deleted. */
export function CertificateFacts({
  signature: { certificate },
}: {
  signature: Signature;
}): ReactNode {
  return (
    certificate && (
      <TitledCard title="Signed with">
        <Facts
          of={{
            Subject: certificate.subject,
            'Valid until': <Time value={certificate.notAfter} />,
            'Certificate SHA-256': <Mono>{certificate.sha256}</Mono>,
          }}
        />
      </TitledCard>
    )
  );
}

export function DocumentFacts({
  signature: { document, result },
}: {
  signature: Signature;
}): ReactNode {
  return (
    <TitledCard title="Document">
      <Facts
        of={{
          Reference: document.reference,
          Size: document.size === null ? 'Only its hash was sent' : formatFileSize(document.size),
          [document.hashAlgorithm ?? 'SHA-256']: <Mono>{document.hash ?? document.sha256}</Mono>,
          'Signed size': result && formatFileSize(result.size),
          'Signed SHA-256': result && <Mono>{result.sha256}</Mono>,
        }}
      />
    </TitledCard>
  );
}
