/** Every error that the API can answer with. The first status is the usual one. */
export const ERROR_CODES = {
  INTERNAL: { code: 9000, statuses: [500] },
  INVALID_REQUEST: { code: 9001, statuses: [400, 408, 415] },
  UNAUTHENTICATED: { code: 9002, statuses: [401] },
  FORBIDDEN: { code: 9003, statuses: [403] },
  NOT_FOUND: { code: 9004, statuses: [404, 410] },
  DOCUMENT_REJECTED: { code: 9005, statuses: [422] },
  CREDENTIAL_REJECTED: { code: 9006, statuses: [422] },
  TOO_LARGE: { code: 9007, statuses: [413] },
  IDEMPOTENCY_CONFLICT: { code: 9008, statuses: [422, 409] },
  RATE_LIMITED: { code: 9009, statuses: [429] },
  UNAVAILABLE: { code: 9010, statuses: [503] },
  OUTCOME_UNKNOWN: { code: 9011, statuses: [502] },
  CANCELLED: { code: 9012, statuses: [409] },
  WRONG_STATE: { code: 9013, statuses: [409] },
  QUOTA_EXCEEDED: { code: 9014, statuses: [403] },
} as const;

export type ErrorName = keyof typeof ERROR_CODES;
