import { Button, Group, Stack, Text } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';
import { type Choice, type Conflict, conflicts } from '../api/conflicts.js';
import { Dialog } from './dialog.js';

/** Opens over any edit whose save meets someone else's change. The edit waits behind it. */
export function ConflictDialog(): ReactNode {
  const [waiting, setWaiting] = useState<Conflict[]>([]);
  useEffect(() => {
    conflicts.show = (conflict) => setWaiting((others) => [...others, conflict]);
  }, []);
  const [conflict, ...rest] = waiting;
  if (!conflict) return null;

  const choose = (choice: Choice) => (): void => {
    setWaiting(rest);
    conflict.choose(choice);
  };
  return (
    <Dialog
      title="This was changed while you were editing"
      size="34rem"
      zIndex={210}
      closeOnClickOutside={false}
      onClose={choose('later')}
    >
      <Stack>
        <Text size="sm">Your edit is not saved yet. This is what changed:</Text>
        <Stack component="ul" gap={4} m={0} fz="sm" style={{ overflowWrap: 'anywhere' }}>
          {conflict.changes.map(({ label, before, now }) => (
            <li key={label}>
              <b>{label}</b>
              {now && `: ${now} (was ${before})`}
            </li>
          ))}
          {conflict.changes.length === 0 && <li>Something that is not shown, such as a secret</li>}
        </Stack>
        <Group justify="flex-end" gap="xs" mt="xs">
          <Button variant="default" data-autofocus onClick={choose('later')}>
            Back to my edit
          </Button>
          <Button variant="default" onClick={choose('theirs')}>
            Keep theirs
          </Button>
          <Button onClick={choose('mine')}>Save mine</Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
