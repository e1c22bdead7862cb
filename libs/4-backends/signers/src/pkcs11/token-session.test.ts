import { expect, it } from 'vitest';
import { CKF, type Cryptoki } from './cryptoki.js';
import { faultOf } from './token-faults.js';
import { TokenSession } from './token-session.js';

it.each([
  ['CKR_PIN_INCORRECT', 0, 'wrong-pin'],
  ['CKR_VENDOR_DEFINED', CKF.USER_PIN_COUNT_LOW, 'wrong-pin'],
  ['CKR_FUNCTION_FAILED', CKF.USER_PIN_FINAL_TRY, 'wrong-pin'],
  ['CKR_DEVICE_ERROR', 0, 'away'],
  ['CKR_PIN_LOCKED', CKF.USER_PIN_COUNT_LOW, 'away'],
])("takes a login's %s with the token flags %i as %s", (code, flags, kind) => {
  const cryptoki = {
    C_OpenSession: () => Buffer.alloc(8),
    C_GetTokenInfo: () => ({ label: 'token', flags }),
    C_Login: () => {
      throw new Error(code);
    },
  } as unknown as Cryptoki;
  expect(() => new TokenSession(cryptoki, Buffer.alloc(8)).logIn('1234')).toThrow(
    expect.toSatisfy((error) => faultOf(error, 'away').kind === kind),
  );
});
