import { Button, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { DoorLayout } from './door-layout.js';

/** Mostly seen after an upgrade, when an open tab asks for a script that is gone. */
export function Crash(): ReactNode {
  return (
    <DoorLayout title="This page could not be shown">
      <Text mb="md">The dashboard may have been updated, or the connection was lost.</Text>
      <Button onClick={() => location.reload()}>Reload</Button>
    </DoorLayout>
  );
}
