import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { AuditEvent } from '#api-types';
import { Facts } from '../../components/facts.js';
import { IdLink } from '../../components/text-link.js';

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join(', ') || 'none';
  if (value === null) return 'none';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** The sentence, with the recorded ids and values folded away below it. */
export function EventText({ description, action, targetId, changes }: AuditEvent): ReactNode {
  const values = Object.entries(changes).map(([name, value]) => [name, textOf(value)] as const);
  const target = <IdLink to={`?targetId=${targetId}`} id={targetId} />;
  return (
    <div style={{ overflowWrap: 'anywhere' }}>
      {description}
      <details>
        <Text
          component="summary"
          fz="xs"
          c="dimmed"
          w="fit-content"
          py={4}
          style={{ cursor: 'pointer' }}
        >
          As recorded
        </Text>
        <Facts dense of={{ Action: action, Target: target, ...Object.fromEntries(values) }} />
      </details>
    </div>
  );
}
