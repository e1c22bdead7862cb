import { expect, it } from 'vitest';
import { exportLine, textOf } from './chain-format.js';

it('writes an event as it always has, since its hash was handed out', () => {
  const text = textOf({
    createdAt: new Date(0),
    changes: { b: [{ y: 1.5, x: null }], aa: 'é"\n' },
    targetId: 'key_1',
    action: 'api_key.changed',
    actor: { type: 'operator', name: 'Operator', id: null },
    workspaceId: null,
    organizationId: 'org_1',
    id: 'aud_1',
  });
  expect(text).toBe(
    '{"id":"aud_1","organizationId":"org_1","workspaceId":null,' +
      '"actor":{"id":null,"name":"Operator","type":"operator"},"action":"api_key.changed",' +
      '"targetId":"key_1","changes":{"aa":"é\\"\\n","b":[{"x":null,"y":1.5}]},' +
      '"createdAt":"1970-01-01T00:00:00.000Z"}',
  );
});

it('lets no character of an event end its line', () => {
  expect(exportLine('\n\u0085\u2028', 'ab')).toBe('{"event":"\\n\\u0085\\u2028","hash":"ab"}\n');
});
