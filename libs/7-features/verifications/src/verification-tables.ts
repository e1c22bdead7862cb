import { OwnsTables } from '#database';

@OwnsTables({
  verifications: {
    erasedWith: 'workspace',
    retention: { oldest: 'oldest_verification', eraser: 'erase_old_verifications' },
    storageBytes: 'octet_length(encrypted_report)',
  },
  verification_counts: { keptForBilling: true },
})
export class VerificationTables {}
