import type { ReactNode } from 'react';
import { FinePrint } from '../../components/fine-print.js';
import { StatusBadge } from '../../components/status-badge.js';
import { Time } from '../../components/time.js';

const DAY_MS = 86_400_000;

/** The colours change with the first two `credential.expiring` events. */
export function Expiry({ notAfter }: { notAfter: string }): ReactNode {
  const days = Math.ceil((Date.parse(notAfter) - Date.now()) / DAY_MS);
  const left = days === 1 ? 'Under a day left' : `${days.toLocaleString('en')} days left`;
  return (
    <>
      <StatusBadge tone={days <= 7 ? 'bad' : days <= 30 ? 'warning' : 'good'}>
        {days > 0 ? left : 'Expired'}
      </StatusBadge>
      <FinePrint>
        <Time value={notAfter} />
      </FinePrint>
    </>
  );
}
