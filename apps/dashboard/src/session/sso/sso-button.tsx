import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { currentSession } from '../session-store.js';
import { comeBackHere, lastOrganizationId, requiringOrganizationId } from './memory.js';

/** `error` is that of the last sign-in by password. */
export function SsoButton({ error }: { error: Error | null }): ReactNode {
  const named = useSearchParams()[0].get('organization');
  const ended = currentSession();
  const id =
    requiringOrganizationId(error) ?? named ?? ended?.organization.id ?? lastOrganizationId();
  return (
    <Button
      component={Link}
      to={id ? `/sso/${encodeURIComponent(id)}` : '/sso'}
      // The page behind an ended session may hold edits, so it must stay loaded.
      {...(ended ? { target: '_blank' } : { onClick: comeBackHere })}
      variant="default"
      fullWidth
      mt="md"
    >
      Use single sign-on
    </Button>
  );
}
