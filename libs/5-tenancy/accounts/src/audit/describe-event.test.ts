import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import type { RecordedEvent } from '../audit-log.js';
import { AUDIT_ACTIONS, type AuditAction } from './actions.js';
import { describeEvent } from './describe-event.js';

function sentence(action: AuditAction, changes: RecordedEvent['changes'], name = 'Old') {
  const actor = { type: 'operator', id: null, name: 'Operator' } as const;
  const event = { id: '', workspaceId: null, actor, action, targetId: 'id', changes };
  return describeEvent({ ...event, createdAt: new Date() }, new Map([['id', name]]));
}

it('has every action in the docs, and no other', () => {
  const rows = readFileSync('docs/integrator/audit-log.md', 'utf8')
    .split('| Subject')[1]!
    .split('\n\n')[0]!
    .split('\n');
  const wordsIn = (cell = '') => [...cell.matchAll(/`(\w+)`/g)].map(([, word]) => word!);
  const documented = rows
    .map((row) => row.split('|'))
    .flatMap(([, subjects, verbs]) =>
      wordsIn(subjects).flatMap((subject) => wordsIn(verbs).map((verb) => `${subject}.${verb}`)),
    );
  expect(documented.sort()).toEqual(Object.keys(AUDIT_ACTIONS).sort());
});

it('says what changed, and leaves out what did not', () => {
  expect(sentence('template.changed', { name: 'Old', options: [] })).toBe(
    'The operator changed the template “Old”.',
  );
  expect(sentence('member.changed', { email: 'a@example.com', role: 'admin' })).toBe(
    'The operator changed the member “Old”: set the role to admin.',
  );
  expect(sentence('organization.changed', { suspended: true, someNewField: [1, 2] })).toBe(
    'The operator changed the organization “Old”: suspended it; set the some new field to 1 and 2.',
  );
});

it('lets no name pass for words of the sentence', () => {
  expect(sentence('workspace.deleted', {}, '” and\n\u202e {changes} $&')).toBe(
    'The operator deleted the workspace “" and [U+202E] {changes} $&”.',
  );
});
