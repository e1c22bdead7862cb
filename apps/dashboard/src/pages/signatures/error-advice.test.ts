import { expect, it } from 'vitest';
import { adviceOn } from './error-advice.js';

it.each([
  ['storage-bytes', /^Erase signatures/],
  ['signatures-month', /Erasing signatures makes no room/],
])('advises erasing only where it helps: %s', (quota, remedy) => {
  const report = { code: 9014, name: 'QUOTA_EXCEEDED', message: '', details: { quota } } as const;
  expect(adviceOn(report).remedy).toMatch(remedy);
});
