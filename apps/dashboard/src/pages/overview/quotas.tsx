import type { ReactNode } from 'react';
import { useApi } from '../../api/hooks.js';
import { QueryState } from '../../components/query-state.js';
import { Section } from '../../components/section.js';
import { Meters } from './meters.js';

const REFRESH_MS = 60_000;

const MEANINGS: Record<string, string> = {
  'storage-bytes': 'Content stored and not yet erased',
  'signatures-month': 'Signatures accepted this month (UTC), less those that failed',
  workspaces: 'Workspaces of the organization',
  'api-keys': 'API keys, in all workspaces',
  credentials: 'Credentials, in all workspaces',
  templates: 'Signature and request templates',
};

export function Quotas(): ReactNode {
  const quotas = useApi('GET /dashboard/api/quotas', {}, { refresh: REFRESH_MS });
  return (
    <Section
      title="Storage and quotas"
      description="Refreshed every minute. A full quota refuses new work, until you make room or the operator raises it."
    >
      <QueryState query={quotas}>
        {(uses) => <Meters uses={uses.map((use) => ({ ...use, meaning: MEANINGS[use.name]! }))} />}
      </QueryState>
    </Section>
  );
}
