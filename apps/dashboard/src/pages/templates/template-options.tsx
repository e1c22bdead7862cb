import type { ReactNode } from 'react';
import type { SignatureAppearance } from '#api-types';
import { Facts } from '../../components/facts.js';
import { formatDuration } from '../../components/time.js';
import {
  CERTIFICATIONS,
  COMMITMENTS,
  FORMATS,
  LANES,
  LEVELS,
  PACKAGINGS,
  PROFILES,
  SERIALIZATIONS,
  SCHEMES,
  SIGNATURE_FORMATS,
} from '../signatures/wording.js';
import type { StoredTemplate } from './template-values.js';

interface Props {
  template: StoredTemplate;
  /** Labels by id. */
  credentials: Record<string, string>;
}

export function TemplateOptions({ template, credentials }: Props): ReactNode {
  const { credentialId, format, level, priority, expiresInSeconds, certify, appearance, metadata } =
    template;
  const facts = {
    Credential: credentialId && (credentials[credentialId] ?? credentialId),
    Format: format && FORMATS[format],
    Packaging: template.packaging && PACKAGINGS[template.packaging],
    'Invoice profile': template.profile && PROFILES[template.profile],
    'Signature in a container':
      template.signatureFormat && SIGNATURE_FORMATS[template.signatureFormat],
    'JAdES form': template.serialization && SERIALIZATIONS[template.serialization],
    Level: level && LEVELS[level],
    Lane: priority && LANES[priority],
    Queue: expiresInSeconds && `Up to ${formatDuration(expiresInSeconds)}`,
    Digest: template.digestAlgorithm,
    'RSA scheme': template.signatureScheme && SCHEMES[template.signatureScheme],
    Policy: template.policy?.id,
    Commitment: template.commitment && COMMITMENTS[template.commitment],
    Role: template.signerRole,
    Reason: template.reason,
    Location: template.location,
    Contact: template.contactInfo,
    Field: template.fieldName,
    Certify: certify && CERTIFICATIONS[certify],
    Visible: appearance && whereOf(appearance),
    'Empty fields': template.emptyFields?.map(({ fieldName }) => fieldName).join(', '),
    Callback: template.callback?.url,
    Metadata:
      metadata &&
      Object.entries(metadata)
        .map((pair) => pair.join(': '))
        .join(', '),
  };
  return Object.values(facts).some(Boolean) ? <Facts dense of={facts} /> : 'None';
}

function whereOf({ anchor, page = 1 }: SignatureAppearance): string {
  if (anchor) return `At “${anchor.text}”`;
  return page === -1 ? 'On the last page' : `On page ${page}`;
}
