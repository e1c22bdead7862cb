import { Button, Center } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { LimitUse } from '#dashboard-routes';
import { Meters } from './meters.js';

/** Shown even while unused. */
const MAIN = ['sign-key', 'sign-org', 'sign-concurrent', 'backlog', 'backlog-age', 'bulk-backlog'];

const MEANINGS: Record<string, string> = {
  'sign-concurrent': 'Signing calls open at once',
  backlog: 'Interactive signatures waiting',
  'backlog-age': 'Oldest interactive signature',
  'bulk-backlog': 'Bulk signatures waiting',
  'bulk-backlog-age': 'Oldest bulk signature',
};

function meaningOf({ name, apiKey }: LimitUse): string {
  const window = name.endsWith('-burst') ? 'second' : 'minute';
  const scope = /-org(-burst)?$/.test(name) ? 'all keys' : (apiKey?.name ?? 'each key');
  return MEANINGS[name] ?? `Calls a ${window}: ${scope}`;
}

export function Limits({ limits }: { limits: LimitUse[] }): ReactNode {
  const [showsAll, { toggle }] = useDisclosure();
  // One-second windows come and go between refreshes, which would make the page jump.
  const notable = limits.filter(
    ({ name, used }) => MAIN.includes(name) || (used > 0 && !name.endsWith('-burst')),
  );
  return (
    <>
      <Meters
        uses={(showsAll ? limits : notable).map((use) => ({ ...use, meaning: meaningOf(use) }))}
      />
      <Center mt="md">
        <Button variant="default" onClick={toggle} aria-expanded={showsAll}>
          {showsAll ? 'Show fewer' : `Show all ${limits.length} limits`}
        </Button>
      </Center>
    </>
  );
}
