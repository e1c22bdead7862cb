import { expect, it } from 'vitest';
import {
  isRecoveryCode,
  newRecoveryCodes,
  newTotpSetup,
  pauseSecondsAfter,
  stepOf,
  TOTP_SECRET,
} from './codes.js';

/** The ASCII text 12345678901234567890. */
const SECRET = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';

// RFC 6238, appendix B. Six digits are the last six of its eight.
it.each([
  [59, 0x1, '94287082'],
  [1111111109, 0x23523ec, '07081804'],
  [1111111111, 0x23523ed, '14050471'],
  [1234567890, 0x273ef07, '89005924'],
  [2000000000, 0x3f940aa, '69279037'],
  [20000000000, 0x27bc86aa, '65353130'],
])('accepts the code of RFC 6238 for %i seconds', (seconds, step, code) => {
  expect(stepOf(code.slice(2), SECRET, 0, seconds * 1000)).toBe(step);
});

it('allows for a clock that is one step off, and takes no step twice', () => {
  const [step, ms] = [0x273ef07, 1234567890_000];
  const steps = [-2, -1, 0, 1, 2].map((off) => stepOf('005 924', SECRET, 0, ms + off * 30_000));
  expect(steps).toEqual([undefined, step, step, step, undefined]);
  expect(stepOf('005924', SECRET, step - 1, ms)).toBe(step);
  expect(stepOf('005924', SECRET, step, ms)).toBeUndefined();
  for (const code of ['', '5924', '0059240', 'éééééé'])
    expect(stepOf(code, SECRET, 0, ms)).toBeUndefined();
});

it("writes an address that apps can read, whatever the organization's name", () => {
  const { secret, uri } = newTotpSetup('zoë@example.com', `A: b?c&d#${'😀'.repeat(90)}`);
  const { host, pathname, searchParams } = new URL(uri);
  expect(secret).toMatch(TOTP_SECRET);
  expect([host, searchParams.get('secret')]).toEqual(['totp', secret]);
  expect(decodeURIComponent(pathname)).toBe(
    `/Quillgate:zoë@example.com (A  b?c&d#${'😀'.repeat(31)})`,
  );
});

it("tells recovery codes from an app's", () => {
  expect(new Set(newRecoveryCodes().filter(isRecoveryCode)).size).toBe(10);
  expect(isRecoveryCode('123 456')).toBe(false);
});

it('pauses for longer after each wrong code, up to a day', () => {
  const seconds = [4, 5, 6, 7, 16, 5000].map(pauseSecondsAfter);
  expect(seconds).toEqual([0, 60, 120, 240, 86_400, 86_400]);
});
