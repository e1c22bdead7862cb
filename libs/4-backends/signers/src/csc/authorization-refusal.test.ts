import { expect, it } from 'vitest';
import { refusalIn } from './authorization-refusal.js';

const PIN = { pinId: 'PIN' };
const BOTH = { pinId: 'PIN', otpId: 'second' };

it.each<[status: number, body: object | undefined, alone?: string, besideCode?: string]>([
  [400, { error: 'invalid_pin' }, 'wrong-pin', 'wrong-pin'],
  [500, { error: 'invalid_pin' }, 'wrong-pin', 'wrong-pin'],
  [200, { error: 'wrongPin' }, 'wrong-pin', 'wrong-pin'],
  [403, { error: 'PIN_LOCKED' }, 'wrong-pin', 'wrong-pin'],
  [400, { error: 'invalid_request', error_description: 'Bad PIN code.' }, 'wrong-pin', 'wrong-pin'],
  [400, { error: 'invalid_otp', error_description: 'The PIN' }, 'wrong-pin', 'otp-invalid'],
  [400, { error_description: 'Wrong PIN or OTP' }, 'wrong-pin', 'otp-invalid'],
  [400, { error_description: 'Wrong PIN or code' }, 'wrong-pin', 'otp-invalid'],
  [400, { error_description: '[{"id":"PIN"},{"id":"second"}]' }, 'wrong-pin', 'otp-invalid'],
  [400, { error: 'mapping_failed' }, 'wrong-pin', 'otp-invalid'],
  [422, undefined, 'wrong-pin', 'otp-invalid'],
  [200, { SAD: 'granted' }, undefined, undefined],
  [408, undefined, undefined, undefined],
  [429, { error: 'access_denied' }, undefined, undefined],
  [503, { error: 'server_error' }, undefined, undefined],
])('takes %i %j as %s without a code, and as %s with one', (status, body, alone, besideCode) => {
  const reply = { status, body, retryAfter: undefined };
  expect([refusalIn(reply, PIN)?.reason, refusalIn(reply, BOTH)?.reason]).toEqual([
    alone,
    besideCode,
  ]);
  expect(refusalIn(reply, {})).toBeUndefined();
});
