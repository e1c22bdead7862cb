export const KEY_PREFIX = 'qgw';

/** Each signer has its own queue, so that a slow one holds up no other. */
export const signingQueueName = (signer: string): string => `sign-${signer}`;

export interface SigningJob {
  signatureIds: string[];
}
