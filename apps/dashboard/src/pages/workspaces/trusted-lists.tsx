import { Card, Stack, Switch } from '@mantine/core';
import type { ReactNode } from 'react';
import type { TrustedList } from '#api-types';
import { api } from '../../api/call.js';
import { useAction, useApi } from '../../api/hooks.js';
import { EmptyState, QueryState } from '../../components/query-state.js';
import { Section } from '../../components/section.js';
import { useSession } from '../../session/use-session.js';

function contentsOf(offered: TrustedList | undefined): string {
  if (!offered) return 'The operator has removed this list, so it counts for nothing.';
  if (offered.lists.length === 0) return 'No list is held under this name yet.';
  return `Territories: ${offered.lists.map(({ territory }) => territory).join(', ')}`;
}

export function TrustedLists({ chosen }: { chosen: string[] }): ReactNode {
  const { canEdit } = useSession();
  const offered = useApi('GET /v1/trusted-lists');
  const choose = useAction(
    async ({ name, isTrusted }: { name: string; isTrusted: boolean }) => {
      // Read again, so that this does not undo someone else's choice of another list.
      const seen = await api('GET /v1/settings');
      const others = seen.trustedLists.filter((each) => each !== name);
      const trustedLists = isTrusted ? [...others, name] : others;
      return api('PATCH /v1/settings', { seen, body: { trustedLists } });
    },
    { done: 'The trusted lists are changed.' },
  );

  return (
    <Section
      title="Trusted lists"
      description="A list adds the authorities that it names, and tells which signatures are qualified."
    >
      <QueryState query={offered}>
        {({ data }) => {
          const names = [...new Set([...data.map(({ name }) => name), ...chosen])];
          return names.length > 0 ? (
            <Card>
              <Stack>
                {names.map((name) => (
                  <Switch
                    key={name}
                    label={`Trust ${name}`}
                    description={contentsOf(data.find((list) => list.name === name))}
                    checked={chosen.includes(name)}
                    disabled={!canEdit}
                    onChange={({ target }) => choose.mutate({ name, isTrusted: target.checked })}
                  />
                ))}
              </Stack>
            </Card>
          ) : (
            <EmptyState title="No trusted lists">
              The operator can set up the EU's list with <code>quillgate admin trusted-lists</code>.
            </EmptyState>
          );
        }}
      </QueryState>
    </Section>
  );
}
