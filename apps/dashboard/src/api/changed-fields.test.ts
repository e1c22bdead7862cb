import { expect, it } from 'vitest';
import { changedFields, editsIn } from './changed-fields.js';

it('names what was edited in plain words, and shows no secret or id', () => {
  const state = (n: number): object => ({
    etag: `"${n}"`,
    retentionDays: n,
    retentionEffectiveAt: `${n}`,
    defaultCredentialId: `cred_${n}`,
    callbackSecret: `whsec_${n}`,
    branding: { name: 'Same', consentText: n === 1 ? null : 'I agree' },
    recipients: [{ name: 'Same', viewedAt: `${n}` }],
  });
  expect(changedFields(state(1), state(2))).toEqual([
    { label: 'Retention in days', before: '1', now: '2' },
    { label: 'Default credential' },
    { label: 'Callback secret' },
    { label: 'Branding consent text', before: 'Not set', now: 'I agree' },
  ]);
});

it('takes only what differs for an edit, whatever the order of its parts', () => {
  const seen = { name: 'a', appearance: { x: 1, y: 2 }, policy: { id: '1.2' } };
  const body = { name: 'a', reason: null, appearance: { y: 2, x: 1 }, policy: { id: '1.3' } };
  expect(editsIn(body, seen)).toEqual({ policy: { id: '1.3' } });
  expect(changedFields(seen, body)).toEqual([{ label: 'Policy OID', before: '1.2', now: '1.3' }]);
});
