import { Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Sso } from '#api-types';
import { ApiError } from '../../api/api-error.js';
import { api } from '../../api/call.js';
import { useApi } from '../../api/hooks.js';
import { PageHeader } from '../../components/page-header.js';
import { QueryState } from '../../components/query-state.js';
import { TitledCard } from '../../components/titled-card.js';
import { useSession } from '../../session/use-session.js';
import { Address } from './address.js';
import { ProviderForm } from './provider-form.js';
import { Standing } from './standing.js';

async function readSetting(): Promise<Sso | null> {
  try {
    return await api('GET /v1/organization/sso');
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  }
}

export default function SingleSignOn(): ReactNode {
  const addresses = useApi('GET /dashboard/api/sso/addresses');
  const { organization } = useSession();
  const setting = useQuery({ queryKey: ['api', organization.id, 'sso'], queryFn: readSetting });
  return (
    <>
      <PageHeader
        title="Single sign-on"
        description="Let people sign in through your OpenID Connect provider, such as Entra ID, Google, Okta or Keycloak."
      />
      <QueryState query={setting}>
        {(sso) => (
          <Stack maw="46rem">
            {sso && <Standing sso={sso} />}
            <TitledCard title="At your provider">
              <QueryState query={addresses}>
                {({ redirectUri }) => (
                  <Address
                    label="Redirect address"
                    description="Register a web application with this address. You get a client id and a secret."
                    value={redirectUri}
                  />
                )}
              </QueryState>
            </TitledCard>
            <TitledCard title="Settings">
              <ProviderForm sso={sso} />
            </TitledCard>
          </Stack>
        )}
      </QueryState>
    </>
  );
}
