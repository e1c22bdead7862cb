import { Secret, TOTP } from 'otpauth';

const SECRET_BYTES = 20;
const RECOVERY_CODES = 10;
const RECOVERY_CODE_BYTES = 10;
const FREE_GUESSES = 5;
const FIRST_PAUSE_SECONDS = 60;
const LONGEST_PAUSE_SECONDS = 24 * 3600;

export const TOTP_SECRET = /^[A-Z2-7]{32}$/;

export interface TotpSetup {
  /** In base 32. */
  secret: string;
  /** What the QR code holds. */
  uri: string;
}

/** SHA-1, six digits and 30 seconds, which is all that some authenticator apps support. */
export function newTotpSetup(email: string, organizationName: string): TotpSetup {
  const secret = new Secret({ size: SECRET_BYTES });
  // Apps split the label at a colon, and a long one makes a QR code that is hard to scan.
  const name = [...organizationName].slice(0, 40).join('');
  const label = `${email} (${name})`.replaceAll(':', ' ');
  const uri = new TOTP({ issuer: 'Quillgate', label, secret }).toString();
  return { secret: secret.base32, uri };
}

/** People type codes with spaces, hyphens, and in either case. */
export function plainCode(typed: string): string {
  return typed.normalize('NFKC').replace(/[\s-]/g, '').toUpperCase();
}

/** The step that a code belongs to: the present one or a neighbour, and later than `after`. */
export function stepOf(
  code: string,
  secret: string,
  after = 0,
  timestamp = Date.now(),
): number | undefined {
  const totp = new TOTP({ secret });
  const delta = totp.validate({ token: plainCode(code), timestamp, afterCounter: after });
  return delta === null ? undefined : totp.counter({ timestamp }) + delta;
}

export function newRecoveryCodes(): string[] {
  return Array.from({ length: RECOVERY_CODES }, () =>
    new Secret({ size: RECOVERY_CODE_BYTES }).base32.toLowerCase().match(/.{4}/g)!.join('-'),
  );
}

export function isRecoveryCode(typed: string): boolean {
  return plainCode(typed).length === (RECOVERY_CODE_BYTES * 8) / 5;
}

/** For how long the app's codes are refused, after so many wrong ones in a row. */
export function pauseSecondsAfter(wrongCodes: number): number {
  if (wrongCodes < FREE_GUESSES) return 0;
  return Math.min(FIRST_PAUSE_SECONDS * 2 ** (wrongCodes - FREE_GUESSES), LONGEST_PAUSE_SECONDS);
}
