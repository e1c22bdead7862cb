import { MAX_EXPIRES_SECONDS, MIN_EXPIRES_SECONDS, type RetryRequest } from '#signatures';
import { Integer, Text } from '../input/fields.js';

const optional = true;

export class BatchRetry implements RetryRequest {
  @Text({ optional, min: 0, max: 1000, description: 'Required if the first request had one.' })
  documentPassword?: string;

  @Integer(MIN_EXPIRES_SECONDS, MAX_EXPIRES_SECONDS, {
    optional,
    description: 'Default: as long as the first time.',
  })
  expiresInSeconds?: number;
}

export class SignatureRetry extends BatchRetry {
  @Text({ optional, max: 64, description: 'A new code, for a credential that demands one.' })
  certificateOtp?: string;
}
