import pLimit from 'p-limit';
import type { Case } from './case.js';
import type { Rig } from './rig.js';

const reading = (name: string, path: string): Case => ({
  name,
  prepare: (rig) => ({ http: () => rig.http.call(200, path) }),
});

/** Renames the organization until the audit log has so many events. */
async function fillAuditLog({ http, tenant }: Rig, events: number) {
  const lines = String(await http.call(200, '/v1/audit-events/export')).split('\n');
  const names = Array.from(
    { length: events - lines.length + 1 },
    (_, at) => `Name ${events} ${at}`,
  );
  await pLimit(8).map(names, (name) => tenant.patch('/v1/organization', { name }));
}

export const ACCOUNT_CASES: Case[] = [
  { name: 'start the command', prepare: (rig) => ({ command: () => rig.command('--version') }) },
  {
    name: 'list signatures',
    sizes: [20, 200],
    unit: 'rows',
    prepare: (rig, limit) => ({
      http: () => rig.http.call(200, `/v1/signatures?limit=${limit}`),
      command: () => rig.command('list', '--limit', `${limit}`),
    }),
  },
  reading('list batches', '/v1/signature-batches'),
  reading('list signing requests', '/v1/signing-requests'),
  reading('usage', '/v1/usage'),
  {
    name: 'me',
    prepare: (rig) => ({ http: () => rig.http.call(200, '/v1/me'), sdk: () => rig.sdk.me() }),
  },
  {
    name: 'export the audit log',
    sizes: [100, 1000],
    unit: 'events',
    async prepare(rig, events) {
      await fillAuditLog(rig, events);
      return {
        http: () => rig.http.call(200, '/v1/audit-events/export'),
        command: () => rig.command('audit', 'export', '--out', rig.newPath()),
      };
    },
  },
  reading('list audit events', '/v1/audit-events'),
];
