import { expect, it } from 'vitest';
import { changedFields } from './changed-fields.js';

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
