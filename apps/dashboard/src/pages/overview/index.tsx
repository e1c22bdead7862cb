import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useApi } from '../../api/hooks.js';
import { CreateButton } from '../../components/create-button.js';
import { PageHeader } from '../../components/page-header.js';
import { QueryState } from '../../components/query-state.js';
import { Section } from '../../components/section.js';
import { DailyUsage } from './daily-usage.js';
import { Lanes } from './lanes.js';
import { Limits } from './limits.js';
import { Quotas } from './quotas.js';

const DAYS = 30;
const DAY_MS = 86_400_000;
const REFRESH_MS = 5000;

export default function Overview(): ReactNode {
  const navigate = useNavigate();
  const from = new Date(Date.now() - (DAYS - 1) * DAY_MS).toISOString().slice(0, 10);
  const usage = useApi('GET /v1/usage', { query: { from } }, { refresh: REFRESH_MS });
  const overview = useApi('GET /dashboard/api/overview', {}, { refresh: REFRESH_MS });

  return (
    <>
      <PageHeader
        title="Overview"
        description={`All of the organization's workspaces, refreshed every ${REFRESH_MS / 1000} seconds.`}
      >
        <CreateButton onClick={() => void navigate('/requests/new')}>
          Send a PDF to sign
        </CreateButton>
      </PageHeader>
      <QueryState query={usage}>{(data) => <DailyUsage usage={data} />}</QueryState>
      <Section
        title="Queue"
        description="Signatures that have not started yet, in each lane of each signer."
      >
        <QueryState query={overview}>{({ lanes }) => <Lanes lanes={lanes} />}</QueryState>
      </Section>
      <Quotas />
      {overview.data && (
        <Section
          title="Limits"
          description="In use right now. A limit for each key shows the busiest key."
        >
          <Limits limits={overview.data.limits} />
        </Section>
      )}
    </>
  );
}
