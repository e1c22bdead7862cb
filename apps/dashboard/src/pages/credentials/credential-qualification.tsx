import type { ReactNode } from 'react';
import type { Credential } from '#api-types';
import { FinePrint } from '../../components/fine-print.js';
import { StatusBadge } from '../../components/status-badge.js';

const MEANINGS: Partial<Record<NonNullable<Credential['qualification']>, string>> = {
  QESig: 'Makes qualified signatures.',
  QESeal: 'Makes qualified seals.',
  'AdESig-QC': 'Makes advanced signatures: its key is not on a qualified device.',
  'AdESeal-QC': 'Makes advanced seals: its key is not on a qualified device.',
};

/** Shows nothing for a certificate that is on no trusted list. */
export function CredentialQualification({ credential }: { credential: Credential }): ReactNode {
  const { qualification, trustService } = credential;
  if (!trustService) return null;
  return (
    <div>
      <StatusBadge tone={qualification ? 'good' : 'neutral'}>
        {qualification ? 'Qualified certificate' : 'Not qualified'}
      </StatusBadge>
      {qualification && <FinePrint>{MEANINGS[qualification]}</FinePrint>}
      <FinePrint>
        {trustService.provider} ({trustService.territory}): {trustService.status}
      </FinePrint>
    </div>
  );
}
