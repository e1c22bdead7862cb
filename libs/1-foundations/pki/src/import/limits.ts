import { CredentialInvalid } from './credential-invalid.js';

/** Limits on the work of one import. Real files stay far below each of them. */
const LIMITS = {
  bytes: 256 * 1024,
  'password characters': 1024,
  certificates: 100,
  entries: 128,
  'key derivation rounds': 4_000_000,
  'possible issuers': 24,
} as const;

type Limit = keyof typeof LIMITS;

export function checkLimit(limit: Limit, amount: number): void {
  if (amount <= LIMITS[limit]) return;
  throw new CredentialInvalid(
    'unreadable',
    `The credential is past the limit of ${LIMITS[limit].toLocaleString('en-US')} ${limit}.`,
  );
}

/** Counts work against a limit. Call `spend` before doing the work. */
export class Budget {
  private spent = 0;

  constructor(private readonly limit: Limit) {}

  spend(amount = 1): void {
    this.spent += amount;
    checkLimit(this.limit, this.spent);
  }
}
