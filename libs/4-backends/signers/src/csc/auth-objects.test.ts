import { describe, expect, it } from 'vitest';
import { chooseAuthObjects } from './auth-objects.js';

const objects = [
  { type: 'Password', id: 'PIN' },
  { type: 'Password', id: 'APP', generator: 'totp' },
  { type: 'Password', id: 'EMAIL_OTP' },
  { type: 'ChallengeResponse', id: 'CARD' },
  { type: 'PasswordOOB', id: 'PUSH' },
];

describe("choosing from a provider's authentication objects", () => {
  it.each([
    ['PIN', true, { pinId: 'PIN' }],
    ['PIN AND APP', true, { pinId: 'PIN', otpId: 'APP' }],
    ['APP OR PIN', true, { pinId: 'PIN' }],
    ['PIN XOR CARD', false, { otpId: 'CARD' }],
    ['PIN and (PUSH or (EMAIL_OTP))', true, { pinId: 'PIN', otpId: 'EMAIL_OTP' }],
    ['PUSH AND PIN OR APP', true, { otpId: 'APP' }],
  ])('sends the least that satisfies %s', (expression, hasPin, chosen) => {
    expect(chooseAuthObjects({ expression, objects }, hasPin)).toEqual(chosen);
  });

  it('sends every object when there is no expression', () => {
    const chosen = chooseAuthObjects({ objects: objects.slice(0, 2) }, true);
    expect(chosen).toEqual({ pinId: 'PIN', otpId: 'APP' });
  });

  it.each(['PIN AND PUSH', 'APP AND CARD', 'UNLISTED', '(PIN', 'PIN AND'])(
    'refuses %s, which a PIN and a code cannot satisfy',
    (expression) => {
      expect(() => chooseAuthObjects({ expression, objects }, true)).toThrow(/more than a PIN/);
    },
  );
});
