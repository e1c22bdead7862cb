import type { Priority } from '#database';
import { type ErrorReport, QuillgateError, QuotaExceeded, Unavailable } from '#errors';

/** Ends a signature that waited past its `expiresAt`. */
export class Expired extends QuillgateError {
  constructor() {
    super('RATE_LIMITED', 'The signature expired before its turn came.', {
      details: { reason: 'expired' },
    });
  }
}

export class Cancelled extends QuillgateError {
  constructor() {
    super('CANCELLED', 'The signature was cancelled before it started.');
  }
}

export class OutcomeUnknown extends QuillgateError {
  constructor() {
    super(
      'OUTCOME_UNKNOWN',
      'The remote signer may have got the call, and its answer was lost. No signed file exists.',
    );
  }
}

export class WorkerLost extends QuillgateError {
  constructor() {
    super('UNAVAILABLE', 'Three workers stopped while they worked on this signature.', {
      details: { reason: 'worker-lost' },
    });
  }
}

export class SignerBusy extends QuillgateError {
  constructor(retryAfter = 2) {
    super('RATE_LIMITED', 'The signer is not free, and a one-time code cannot wait.', {
      details: { reason: 'signer-busy', violatedPolicies: ['signer-busy'] },
      retryAfter,
    });
  }
}

export class SignerDown extends Unavailable {
  constructor(signer: string) {
    super(`The signer ${signer} is not answering. Accepted signatures wait.`, { reason: 'signer' });
  }
}

export interface ReferenceConflict {
  reference: string;
  signatureId: string;
}

/** `details.conflicts` has every conflict in the order sent, and `details` itself the first. */
export class ReferenceTaken extends QuillgateError {
  constructor(conflicts: ReferenceConflict[]) {
    const references = conflicts.map(({ reference }) => JSON.stringify(reference)).join(', ');
    super(
      'IDEMPOTENCY_CONFLICT',
      conflicts.length === 1
        ? `The reference is that of ${conflicts[0]!.signatureId}, which has another document or other options.`
        : `The references ${references} are those of signatures that have other documents or options.`,
      { details: { reason: 'reference-taken', ...conflicts[0], conflicts } },
    );
  }
}

/**
 * For a request that repeats a reference or an Idempotency-Key, when the signed file has been
 * erased.
 */
export class SignatureErased extends QuillgateError {
  constructor(signatureId: string, reference?: string) {
    const [what, remedy] =
      reference === undefined
        ? ['This request made', 'To sign the document again, send it as a new request.']
        : [
            'The reference is that of',
            `To use it again, free it with DELETE /v1/signatures/${signatureId}?releaseReference=true.`,
          ];
    super('NOT_FOUND', `${what} ${signatureId}, whose content has been erased. ${remedy}`, {
      status: 410,
      details: { reason: 'erased', signatureId, reference },
      headers: { 'QGW-Should-Retry': 'false' },
    });
  }
}

export class BacklogFull extends QuillgateError {
  constructor(lane: Priority, quota: number, limit: 'quota' | 'age') {
    const cause =
      limit === 'quota'
        ? `This would take the ${lane} backlog past ${quota} signatures that wait for a slot or a timestamp.`
        : `The oldest signature in the ${lane} backlog has waited too long.`;
    const retryAfter = limit === 'quota' ? 2 : 10;
    super('RATE_LIMITED', `${cause} Please retry after ${retryAfter} seconds.`, {
      details: { violatedPolicies: ['backlog'], lane, limit },
      retryAfter,
      headers: { 'RateLimit-Policy': `"backlog";q=${quota}` },
    });
  }
}

/**
 * Reports a failed signature to the request that created it. Repeating that request does not help.
 */
export class SignatureFailed extends QuillgateError {
  constructor(signatureId: string, { name, message, details }: ErrorReport) {
    super(name, message, {
      details: { ...details, signatureId },
      headers: { 'QGW-Should-Retry': 'false' },
    });
  }
}

export class MonthUsedUp extends QuotaExceeded {
  constructor(limit: number) {
    super(
      'signatures-month',
      limit,
      `The organization's signatures-month quota of ${limit} has no room for this. ` +
        'It starts afresh with each UTC month, or the operator can raise it.',
    );
  }
}
