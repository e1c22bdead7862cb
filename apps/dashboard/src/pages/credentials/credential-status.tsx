import type { ReactNode } from 'react';
import type { Credential } from '#api-types';
import { FinePrint } from '../../components/fine-print.js';
import { StatusBadge } from '../../components/status-badge.js';
import { OPERATOR_KINDS } from './credential-source.js';
import { Expiry } from './expiry.js';

const STOPS: Partial<Record<Credential['status'], [label: string, remedy: string]>> = {
  'certificate-pending': ['No certificate', 'It signs once you add its certificate.'],
  revoked: ['Revoked', 'It signs nothing. Renew it with a new certificate.'],
  'wrong-pin': ['Wrong PIN', 'It signs nothing. Renew it with the right PIN.'],
  'otp-locked': ['Locked', 'Five rejected codes lock it for 15 minutes.'],
};

/** Shows why the credential cannot sign or, if it can, when it expires. */
export function CredentialStatus({ credential }: { credential: Credential }): ReactNode {
  const stop = STOPS[credential.status];
  if (!stop) return credential.notAfter && <Expiry notAfter={credential.notAfter} />;
  const remedy = OPERATOR_KINDS.includes(credential.kind)
    ? stop[1].replace('Renew it', 'Ask your operator to renew it')
    : stop[1];
  return (
    <>
      <StatusBadge tone={credential.notAfter ? 'bad' : 'warning'}>{stop[0]}</StatusBadge>
      <FinePrint>{remedy}</FinePrint>
    </>
  );
}
