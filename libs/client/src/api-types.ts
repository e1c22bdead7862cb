// Made from the OpenAPI document by `npm run sdk:types`. Do not edit.

/** Bytes, or their base64. */
export type Bytes = Uint8Array | Blob | string;

export interface ApiKey {
  id: string;
  workspaceId: string;
  name: string;
  role: 'integration' | 'admin';
  priority: 'interactive' | 'bulk';
  asyncDefault: boolean;
  expiresSecondsDefault: number | null;
  /** The secret's last four characters. */
  secretHint: string;
  /** Until then a replaced secret still works. */
  oldSecretExpiresAt: string | null;
  createdAt: string;
}

export interface ApiKeyChangesInput {
  /** At first `integration`. */
  role?: 'integration' | 'admin';
  /** At first `interactive`. */
  priority?: 'interactive' | 'bulk';
  /** Its POSTs get their 202 at once. */
  asyncDefault?: boolean;
  /** How long its signatures may wait to start. `null`: 900, or 86,400 for bulk. */
  expiresSecondsDefault?: number | null;
  name?: string;
}

export interface ApiKeyPage {
  data: ApiKey[];
  nextCursor: string | null;
}

export interface AuditEvent {
  id: string;
  /** `null` for the organization as a whole. */
  workspaceId: string | null;
  actor: {
    type: 'apiKey' | 'member' | 'operator';
    id: string | null;
    name: string;
  };
  action: string;
  targetId: string;
  /** The new values, without secrets. */
  changes: Record<string, unknown>;
  createdAt: string;
}

export interface AuditEventPage {
  data: AuditEvent[];
  nextCursor: string | null;
}

export interface Batch {
  id: string;
  /** `DONE` once every member has ended. */
  status: 'WAIT_SIGN' | 'DONE';
  /** Its members: one for each document, reused or not. */
  total: number;
  done: number;
  failed: number;
  /** The members whose reference already had a signature. */
  reused: number;
  /** One for each document, in the order sent. */
  signatureIds: string[];
  createdAt: string;
  completedAt: string | null;
}

export interface BatchPage {
  data: Batch[];
  nextCursor: string | null;
}

export interface BatchRetry {
  /** Required if the first request had one. */
  documentPassword?: string;
  /** Default: as long as the first time. */
  expiresInSeconds?: number;
}

export interface Callback {
  /** HTTPS, at a public address. */
  url: string;
}

export interface Credential {
  id: string;
  kind: 'pkcs12' | 'pem' | 'sandbox' | 'csc' | 'pkcs11';
  signer: string;
  subject: string;
  notAfter: string;
  /** Only an `active` credential signs. */
  status: 'active' | 'revoked' | 'expired' | 'wrong-pin' | 'otp-locked';
  /** When its certificate, or an issuer's, was revoked. */
  revokedAt: string | null;
  requiresOtp: boolean;
  /** PEM, the signer's own first. */
  certificates: string[];
  createdAt: string;
}

export interface CredentialPage {
  data: Credential[];
  nextCursor: string | null;
}

export interface CscCredential {
  kind: 'csc';
  /** A CSC signer that the operator has set up. */
  signer: string;
  /** The provider's `credentialID`. */
  remoteId: string;
  /** A bearer token. Or give the OAuth client. */
  accessToken?: string;
  clientId?: string;
  clientSecret?: string;
  pin?: string;
}

export interface Document {
  id: string;
  name: string | null;
  size: number;
  sha256: string;
  createdAt: string;
}

export interface DocumentPage {
  data: Document[];
  nextCursor: string | null;
}

export interface DocumentToSign {
  name?: string;
  /** Your own id for it. A repeat gives the existing signature, unless that failed. */
  reference?: string;
  /** The file. Give exactly one of content, id and hash. */
  content?: Bytes;
  /** An uploaded document. */
  id?: string;
  /** The file's SHA-256, in base64 or hex. For `cades` and `raw`. */
  hash?: string;
  hashAlgorithm?: 'SHA-256';
}

export interface DocumentToVerify {
  name?: string;
  /** The file. Give exactly one of content and id. */
  content?: Bytes;
  /** An uploaded document. */
  id?: string;
}

export interface ErrorReport {
  code: number;
  name:
    | 'INTERNAL'
    | 'INVALID_REQUEST'
    | 'UNAUTHENTICATED'
    | 'FORBIDDEN'
    | 'NOT_FOUND'
    | 'DOCUMENT_REJECTED'
    | 'CREDENTIAL_REJECTED'
    | 'TOO_LARGE'
    | 'IDEMPOTENCY_CONFLICT'
    | 'RATE_LIMITED'
    | 'UNAVAILABLE'
    | 'OUTCOME_UNKNOWN'
    | 'CANCELLED'
    | 'WRONG_STATE'
    | 'QUOTA_EXCEEDED';
  message: string;
  details: Record<string, unknown>;
}

export interface IssuedApiKey {
  id: string;
  workspaceId: string;
  name: string;
  role: 'integration' | 'admin';
  priority: 'interactive' | 'bulk';
  asyncDefault: boolean;
  expiresSecondsDefault: number | null;
  /** The secret's last four characters. */
  secretHint: string;
  /** Until then a replaced secret still works. */
  oldSecretExpiresAt: string | null;
  createdAt: string;
  /** Shown once. */
  secret: string;
}

export interface Me {
  organization: {
    id: string;
    name: string;
    tier: 'free' | 'starter' | 'team' | 'platform';
  };
  workspace: {
    id: string;
    name: string;
  };
  apiKey: {
    id: string;
    name: string;
    role: 'integration' | 'admin';
    priority: 'interactive' | 'bulk';
    asyncDefault: boolean;
    expiresSecondsDefault: number | null;
  };
  limits: Record<string, number>;
  /** What counts against the limit `storage-bytes` now. */
  storageBytes: number;
}

export interface NewApiKeyInput {
  /** At first `integration`. */
  role?: 'integration' | 'admin';
  /** At first `interactive`. */
  priority?: 'interactive' | 'bulk';
  /** Its POSTs get their 202 at once. */
  asyncDefault?: boolean;
  /** How long its signatures may wait to start. `null`: 900, or 86,400 for bulk. */
  expiresSecondsDefault?: number | null;
  name: string;
  /** Default: the caller's, or for the operator the organization's oldest. */
  workspaceId?: string;
}

export interface NewBatch {
  /** Default: `pades`, or `cades` for a hash. */
  format?: 'pades' | 'cades' | 'raw';
  /** Default: `B`. Never lowered. */
  level?: 'B' | 'T' | 'LT' | 'LTA';
  /** Default: the workspace's default credential. */
  credentialId?: string;
  /** Written into a PDF signature. */
  reason?: string;
  /** Written into a PDF signature. */
  location?: string;
  /** Written into a PDF signature. */
  contactInfo?: string;
  /** The PDF's empty field to fill, or one to create. */
  fieldName?: string;
  /** Without it, a new field is invisible. A field that exists keeps its position. */
  appearance?: SignatureAppearance;
  /** Certifies a PDF that is not yet signed, and says what may still be changed. */
  certify?: 'no-changes' | 'form-filling' | 'annotations';
  /** How long it may wait to start, or for its level. Default: the key's own, else 900, or 86,400 for bulk. */
  expiresInSeconds?: number;
  /** Only lowers the key's priority. */
  priority?: 'interactive' | 'bulk';
  /** Up to 20 pairs of text, echoed back. */
  metadata?: Record<string, string>;
  /** Gets the request's final event, signed with the workspace's `callbackSecret`. */
  callback?: Callback;
  /** Supplies the options left out. Default: the workspace's own. */
  templateId?: string;
  /** An encrypted PDF's user or owner password. Wiped when the signature ends. */
  documentPassword?: string;
  /** At most the `batch-size` limit. */
  documents: DocumentToSign[];
}

export interface NewDocument {
  name?: string;
  /** The file. */
  content: Bytes;
}

export interface NewSignature {
  /** Default: `pades`, or `cades` for a hash. */
  format?: 'pades' | 'cades' | 'raw';
  /** Default: `B`. Never lowered. */
  level?: 'B' | 'T' | 'LT' | 'LTA';
  /** Default: the workspace's default credential. */
  credentialId?: string;
  /** Written into a PDF signature. */
  reason?: string;
  /** Written into a PDF signature. */
  location?: string;
  /** Written into a PDF signature. */
  contactInfo?: string;
  /** The PDF's empty field to fill, or one to create. */
  fieldName?: string;
  /** Without it, a new field is invisible. A field that exists keeps its position. */
  appearance?: SignatureAppearance;
  /** Certifies a PDF that is not yet signed, and says what may still be changed. */
  certify?: 'no-changes' | 'form-filling' | 'annotations';
  /** How long it may wait to start, or for its level. Default: the key's own, else 900, or 86,400 for bulk. */
  expiresInSeconds?: number;
  /** Only lowers the key's priority. */
  priority?: 'interactive' | 'bulk';
  /** Up to 20 pairs of text, echoed back. */
  metadata?: Record<string, string>;
  /** Gets the request's final event, signed with the workspace's `callbackSecret`. */
  callback?: Callback;
  /** Supplies the options left out. Default: the workspace's own. */
  templateId?: string;
  /** An encrypted PDF's user or owner password. Wiped when the signature ends. */
  documentPassword?: string;
  document: DocumentToSign;
  /** One-time code, for a credential that demands one. */
  certificateOtp?: string;
}

export interface NewTemplate {
  /** Default: `pades`, or `cades` for a hash. */
  format?: 'pades' | 'cades' | 'raw';
  /** Default: `B`. Never lowered. */
  level?: 'B' | 'T' | 'LT' | 'LTA';
  /** Default: the workspace's default credential. */
  credentialId?: string;
  /** Written into a PDF signature. */
  reason?: string;
  /** Written into a PDF signature. */
  location?: string;
  /** Written into a PDF signature. */
  contactInfo?: string;
  /** The PDF's empty field to fill, or one to create. */
  fieldName?: string;
  /** Without it, a new field is invisible. A field that exists keeps its position. */
  appearance?: SignatureAppearance;
  /** Certifies a PDF that is not yet signed, and says what may still be changed. */
  certify?: 'no-changes' | 'form-filling' | 'annotations';
  /** How long it may wait to start, or for its level. Default: the key's own, else 900, or 86,400 for bulk. */
  expiresInSeconds?: number;
  /** Only lowers the key's priority. */
  priority?: 'interactive' | 'bulk';
  /** Up to 20 pairs of text, echoed back. */
  metadata?: Record<string, string>;
  /** Gets the request's final event, signed with the workspace's `callbackSecret`. */
  callback?: Callback;
  name: string;
}

export interface NewVerification {
  /** A PDF; or any file, with `signature`. */
  document: DocumentToVerify;
  /** An encrypted PDF's user or owner password. It is never stored. */
  documentPassword?: string;
  /** A detached CAdES or CMS signature over the document: DER or PEM. */
  signature?: Bytes;
}

export interface NewWebhook {
  /** HTTPS, at a public address. */
  url: string;
  /** Default: all. */
  events?: (
    | 'signature.completed'
    | 'signature.failed'
    | 'signature_batch.completed'
    | 'credential.expiring'
    | 'credential.revoked'
  )[];
  /** Default: `true`. */
  enabled?: boolean;
}

export interface NewWorkspace {
  id: string;
  name: string;
  createdAt: string;
  apiKey: IssuedApiKey;
}

export interface NewWorkspaceInput {
  name: string;
}

export interface Organization {
  id: string;
  name: string;
  tier: 'free' | 'starter' | 'team' | 'platform';
  /** Those in effect. The operator sets them. */
  limits: Record<string, number>;
  createdAt: string;
}

export interface OwnOrganizationChangesInput {
  /** Read-only: accepted with its current value alone. */
  id?: string;
  /** Read-only: accepted with its current value alone. */
  tier?: 'free' | 'starter' | 'team' | 'platform';
  /** Read-only: accepted with its current value alone. */
  limits?: Record<string, number>;
  /** Read-only: accepted with its current value alone. */
  createdAt?: string;
  name?: string;
}

export interface OwnOrganizationInput {
  /** Read-only: accepted with its current value alone. */
  id?: string;
  /** Read-only: accepted with its current value alone. */
  tier?: 'free' | 'starter' | 'team' | 'platform';
  /** Read-only: accepted with its current value alone. */
  limits?: Record<string, number>;
  /** Read-only: accepted with its current value alone. */
  createdAt?: string;
  name: string;
}

export interface PemCredential {
  kind: 'pem';
  /** PEM text. */
  privateKey: string;
  /** PEM text: the chain, in any order. */
  certificates: string;
  /** Opens an encrypted key. It is not stored. */
  password?: string;
}

export interface Pkcs12Credential {
  kind: 'pkcs12';
  /** The .p12 or .pfx file. */
  content: Bytes;
  /** Opens the file. It is not stored. */
  password?: string;
}

export interface SandboxCredential {
  kind: 'sandbox';
  /** RSA-2048 (the default) or ECDSA P-256. */
  keyType?: 'rsa' | 'ec';
  /** It demands a one-time code for each signature. */
  otp?: boolean;
}

export interface SentCode {
  /** The code itself, for a sandbox credential. */
  otp: string | null;
}

export interface Settings {
  defaultCredentialId: string | null;
  defaultTemplateId: string | null;
  retentionDays: number;
  /** When a shortened retention starts to erase. Raising it again before then undoes it. */
  retentionEffectiveAt: string | null;
  /** PEM, one certificate each. */
  trustedRoots: string[];
  callbackSecret: string;
}

export interface SettingsChangesInput {
  /** Signs when a request names no credential. */
  defaultCredentialId?: string | null;
  /** Applies when a request names no template. */
  defaultTemplateId?: string | null;
  /** How long content is kept, at first 30. A shorter time erases nothing for 7 days. */
  retentionDays?: number;
  /** Ignored, so that what GET answered can be sent back. */
  retentionEffectiveAt?: string | null;
  /** PEM texts, which replace the whole list. A bundle is split into its certificates. */
  trustedRoots?: string[];
  /** Signs callbacks: `whsec_` and 24 to 64 bytes in base64. */
  callbackSecret?: string;
  /** PEM texts to trust beside the other roots. */
  addTrustedRoots?: string[];
  /** PEM texts to stop trusting. The other roots stay. */
  removeTrustedRoots?: string[];
}

export interface SettingsInput {
  /** Signs when a request names no credential. */
  defaultCredentialId?: string | null;
  /** Applies when a request names no template. */
  defaultTemplateId?: string | null;
  /** How long content is kept, at first 30. A shorter time erases nothing for 7 days. */
  retentionDays?: number;
  /** Ignored, so that what GET answered can be sent back. */
  retentionEffectiveAt?: string | null;
  /** PEM texts, which replace the whole list. A bundle is split into its certificates. */
  trustedRoots?: string[];
  /** Signs callbacks: `whsec_` and 24 to 64 bytes in base64. */
  callbackSecret?: string;
}

export interface Signature {
  id: string;
  status: 'WAIT_SIGN' | 'DONE' | 'ERROR';
  format: 'pades' | 'cades' | 'raw';
  level: 'B' | 'T' | 'LT' | 'LTA';
  priority: 'interactive' | 'bulk';
  credentialId: string;
  /** The one that signed, whatever the credential holds later. Set with `DONE`. */
  certificate: {
    subject: string;
    notAfter: string;
    sha256: string;
  } | null;
  apiKeyId: string;
  batchId: string | null;
  metadata: Record<string, string>;
  document: {
    name: string | null;
    reference: string | null;
    size: number | null;
    sha256: string;
  };
  createdAt: string;
  /** When it was first given a slot. */
  startedAt: string | null;
  completedAt: string | null;
  expiresAt: string;
  estimatedWaitSeconds: number | null;
  result: {
    url: string;
    contentType: string;
    size: number;
    sha256: string;
    /** Base64. */
    content?: string;
  } | null;
  error: ErrorReport | null;
  /** Present once its content is erased. */
  erasedAt?: string;
  /** Present once it was retried: the new signature. */
  retryId?: string;
}

export interface SignatureAppearance {
  /** From 1, the default, or backwards from -1, the last. */
  page?: number;
  /** Points from the page's left edge, as it is displayed. */
  x?: number;
  /** Points from the page's top edge, as it is displayed. */
  y?: number;
  /** In points. */
  width?: number;
  /** In points. */
  height?: number;
  /** With neither text nor image: the signer's name and the time. */
  text?: string;
  /** A PNG or JPEG of at most 512 KiB. */
  image?: Bytes;
}

export interface SignatureChanges {
  /** Replaces all the pairs. */
  metadata?: Record<string, string> | null;
}

export interface SignaturePage {
  data: Signature[];
  nextCursor: string | null;
}

export interface SignatureRetry {
  /** Required if the first request had one. */
  documentPassword?: string;
  /** Default: as long as the first time. */
  expiresInSeconds?: number;
  /** A new code, for a credential that demands one. */
  certificateOtp?: string;
}

/** With the options that it sets, as in NewTemplate. */
export interface Template {
  id: string;
  name: string;
  createdAt: string;
  [other: string]: unknown;
}

export interface TemplateChanges {
  /** Default: `pades`, or `cades` for a hash. */
  format?: 'pades' | 'cades' | 'raw' | null;
  /** Default: `B`. Never lowered. */
  level?: 'B' | 'T' | 'LT' | 'LTA' | null;
  /** Default: the workspace's default credential. */
  credentialId?: string | null;
  /** Written into a PDF signature. */
  reason?: string | null;
  /** Written into a PDF signature. */
  location?: string | null;
  /** Written into a PDF signature. */
  contactInfo?: string | null;
  /** The PDF's empty field to fill, or one to create. */
  fieldName?: string | null;
  /** Without it, a new field is invisible. A field that exists keeps its position. */
  appearance?: SignatureAppearance | null;
  /** Certifies a PDF that is not yet signed, and says what may still be changed. */
  certify?: 'no-changes' | 'form-filling' | 'annotations' | null;
  /** How long it may wait to start, or for its level. Default: the key's own, else 900, or 86,400 for bulk. */
  expiresInSeconds?: number | null;
  /** Only lowers the key's priority. */
  priority?: 'interactive' | 'bulk' | null;
  /** Up to 20 pairs of text, echoed back. */
  metadata?: Record<string, string> | null;
  /** Gets the request's final event, signed with the workspace's `callbackSecret`. */
  callback?: Callback | null;
  name?: string;
}

export interface TemplatePage {
  data: Template[];
  nextCursor: string | null;
}

export interface Usage {
  from: string;
  to: string;
  signatures: number;
  verifications: number;
  days: {
    date: string;
    signatures: number;
    verifications: number;
  }[];
}

export interface Verification {
  id: string;
  /** The worst entry's. */
  verdict: 'VALID' | 'INVALID' | 'INDETERMINATE' | 'UNSIGNED';
  document: {
    name: string | null;
    size: number;
    sha256: string;
  };
  createdAt: string;
  signatures: VerifiedSignature[];
}

export interface VerificationSummary {
  id: string;
  /** The worst entry's. */
  verdict: 'VALID' | 'INVALID' | 'INDETERMINATE' | 'UNSIGNED';
  document: {
    name: string | null;
    size: number;
    sha256: string;
  };
  createdAt: string;
}

export interface VerificationSummaryPage {
  data: VerificationSummary[];
  nextCursor: string | null;
}

export interface VerifiedSignature {
  kind: 'signature' | 'document-timestamp';
  verdict: 'VALID' | 'INVALID' | 'INDETERMINATE';
  /** The signed bytes are unchanged. Rely on `verdict` alone. */
  intact: boolean;
  trusted: boolean;
  coversWholeDocument: boolean;
  laterChanges: {
    kind:
      | 'signature'
      | 'document-timestamp'
      | 'validation-data'
      | 'form-filling'
      | 'annotations'
      | 'metadata'
      | 'page-content'
      | 'pages'
      | 'locked-field'
      | 'signature-removed'
      | 'trailing-data'
      | 'other';
    verdict: 'permitted' | 'forbidden' | 'unrecognised';
    description: string;
  }[];
  level: 'B' | 'T' | 'LT' | 'LTA' | null;
  signer: {
    subject: string;
    issuer: string;
    serialNumber: string;
    notBefore: string;
    notAfter: string;
    sha256: string;
  } | null;
  /** The signer's own word, which proves nothing. */
  claimedTime: string | null;
  /** What its earliest timestamp states, trusted or not. */
  timestampTime: string | null;
  /** What its earliest trusted timestamp states. */
  provenTime: string | null;
  /** When its certificates had to be valid. */
  validationTime: string;
  fieldName: string | null;
  subFilter: string | null;
  reason: string | null;
  location: string | null;
  certification: 'no-changes' | 'form-filling' | 'annotations' | null;
  reasons: {
    code:
      | 'signature-malformed'
      | 'byte-range-invalid'
      | 'content-changed'
      | 'signature-mismatch'
      | 'certificate-substituted'
      | 'change-forbidden'
      | 'certificate-revoked'
      | 'content-covered'
      | 'change-unrecognised'
      | 'format-unsupported'
      | 'algorithm-unsupported'
      | 'algorithm-weak'
      | 'signature-too-complex'
      | 'certificate-missing'
      | 'chain-untrusted'
      | 'chain-invalid'
      | 'certificate-unfit'
      | 'certificate-expired'
      | 'certificate-not-yet-valid'
      | 'revocation-unknown'
      | 'timestamp-in-future'
      | 'timestamp-broken'
      | 'timestamp-untrusted'
      | 'revocation-not-confirmed'
      | 'revoked-after-signing';
    message: string;
    /** Only with `content-covered`: where, in points from the top left of the page as displayed. */
    places?: {
      page: number;
      x: number;
      y: number;
      width: number;
      height: number;
    }[];
  }[];
}

export interface Webhook {
  id: string;
  url: string;
  events: (
    | 'signature.completed'
    | 'signature.failed'
    | 'signature_batch.completed'
    | 'credential.expiring'
    | 'credential.revoked'
  )[];
  enabled: boolean;
  /** `gone` after a 410, and `failing` after 72 hours of nothing but failure. */
  disabledReason: 'manual' | 'gone' | 'failing' | null;
  /** The first failure since the last success. */
  failingSince: string | null;
  createdAt: string;
}

export interface WebhookChanges {
  /** HTTPS, at a public address. */
  url?: string;
  events?: (
    | 'signature.completed'
    | 'signature.failed'
    | 'signature_batch.completed'
    | 'credential.expiring'
    | 'credential.revoked'
  )[];
  /** `true` also enables one that the service has disabled. */
  enabled?: boolean;
}

export interface WebhookDelivery {
  id: string;
  webhookId: string | null;
  callbackUrl: string | null;
  /** The `webhook-id` of every attempt. */
  eventId: string;
  type:
    | 'signature.completed'
    | 'signature.failed'
    | 'signature_batch.completed'
    | 'credential.expiring'
    | 'credential.revoked'
    | 'webhook.test';
  subjectId: string;
  status: 'pending' | 'delivered' | 'failed';
  /** The last 50, oldest first. */
  attempts: {
    at: string;
    durationMs: number;
    responseStatus: number | null;
    error:
      | 'bad-status'
      | 'address-not-allowed'
      | 'name-not-resolved'
      | 'connection-failed'
      | 'tls-failed'
      | 'timeout'
      | 'reply-too-large'
      | 'webhook-disabled'
      | 'subject-deleted'
      | null;
  }[];
  /** Set while it waits for a retry. */
  nextAttemptAt: string | null;
  createdAt: string;
}

export interface WebhookDeliveryPage {
  data: WebhookDelivery[];
  nextCursor: string | null;
}

export interface WebhookPage {
  data: Webhook[];
  nextCursor: string | null;
}

export interface WebhookWithSecret {
  id: string;
  url: string;
  events: (
    | 'signature.completed'
    | 'signature.failed'
    | 'signature_batch.completed'
    | 'credential.expiring'
    | 'credential.revoked'
  )[];
  enabled: boolean;
  /** `gone` after a 410, and `failing` after 72 hours of nothing but failure. */
  disabledReason: 'manual' | 'gone' | 'failing' | null;
  /** The first failure since the last success. */
  failingSince: string | null;
  createdAt: string;
  /** `whsec_…`. Shown once. */
  secret: string;
}

export interface WholeTemplate {
  /** Default: `pades`, or `cades` for a hash. */
  format?: 'pades' | 'cades' | 'raw';
  /** Default: `B`. Never lowered. */
  level?: 'B' | 'T' | 'LT' | 'LTA';
  /** Default: the workspace's default credential. */
  credentialId?: string;
  /** Written into a PDF signature. */
  reason?: string;
  /** Written into a PDF signature. */
  location?: string;
  /** Written into a PDF signature. */
  contactInfo?: string;
  /** The PDF's empty field to fill, or one to create. */
  fieldName?: string;
  /** Without it, a new field is invisible. A field that exists keeps its position. */
  appearance?: SignatureAppearance;
  /** Certifies a PDF that is not yet signed, and says what may still be changed. */
  certify?: 'no-changes' | 'form-filling' | 'annotations';
  /** How long it may wait to start, or for its level. Default: the key's own, else 900, or 86,400 for bulk. */
  expiresInSeconds?: number;
  /** Only lowers the key's priority. */
  priority?: 'interactive' | 'bulk';
  /** Up to 20 pairs of text, echoed back. */
  metadata?: Record<string, string>;
  /** Gets the request's final event, signed with the workspace's `callbackSecret`. */
  callback?: Callback;
  name: string;
  /** Ignored, so that what GET answered can be sent back. */
  id?: string;
  /** Ignored. */
  createdAt?: string;
}

export interface WholeWebhook {
  /** HTTPS, at a public address. */
  url: string;
  /** Default: all. */
  events?: (
    | 'signature.completed'
    | 'signature.failed'
    | 'signature_batch.completed'
    | 'credential.expiring'
    | 'credential.revoked'
  )[];
  /** Default: `true`. */
  enabled?: boolean;
  /** Ignored, so that what GET answered can be sent back. */
  id?: string;
  /** Ignored, so that what GET answered can be sent back. */
  disabledReason?: string | null;
  /** Ignored, so that what GET answered can be sent back. */
  failingSince?: string | null;
  /** Ignored, so that what GET answered can be sent back. */
  createdAt?: string;
}

export interface Workspace {
  id: string;
  name: string;
  createdAt: string;
}

export interface WorkspaceChangesInput {
  /** Read-only: accepted with its current value alone. */
  id?: string;
  /** Read-only: accepted with its current value alone. */
  createdAt?: string;
  name?: string;
}

export interface WorkspaceInput {
  /** Read-only: accepted with its current value alone. */
  id?: string;
  /** Read-only: accepted with its current value alone. */
  createdAt?: string;
  name: string;
}

export interface WorkspacePage {
  data: Workspace[];
  nextCursor: string | null;
}

export interface Routes {
  'POST /v1/api-keys': { args: [body: NewApiKeyInput]; query: unknown; answer: IssuedApiKey };
  'GET /v1/api-keys': {
    args: [];
    query: {
      limit?: number;
      after?: string;
    };
    answer: ApiKeyPage;
  };
  'GET /v1/api-keys/{id}': { args: [id: string]; query: unknown; answer: ApiKey };
  'PATCH /v1/api-keys/{id}': {
    args: [id: string, body: ApiKeyChangesInput];
    query: unknown;
    answer: ApiKey;
  };
  'DELETE /v1/api-keys/{id}': {
    args: [id: string];
    query: {
      cancelWaiting?: boolean;
    };
    answer: void;
  };
  'POST /v1/api-keys/{id}/expire': { args: [id: string]; query: unknown; answer: ApiKey };
  'POST /v1/api-keys/{id}/regenerate': { args: [id: string]; query: unknown; answer: IssuedApiKey };
  'GET /v1/audit-events': {
    args: [];
    query: {
      limit?: number;
      after?: string;
      action?: string;
      targetId?: string;
      workspaceId?: string;
    };
    answer: AuditEventPage;
  };
  'GET /v1/callback-deliveries': {
    args: [];
    query: {
      limit?: number;
      after?: string;
      status?: 'pending' | 'delivered' | 'failed';
      subjectId?: string;
    };
    answer: WebhookDeliveryPage;
  };
  'POST /v1/callback-deliveries/{id}/retry': {
    args: [id: string];
    query: unknown;
    answer: WebhookDelivery;
  };
  'POST /v1/credentials': {
    args: [body: Pkcs12Credential | PemCredential | SandboxCredential | CscCredential];
    query: unknown;
    answer: Credential;
  };
  'GET /v1/credentials': {
    args: [];
    query: {
      limit?: number;
      after?: string;
    };
    answer: CredentialPage;
  };
  'GET /v1/credentials/{id}': { args: [id: string]; query: unknown; answer: Credential };
  'PUT /v1/credentials/{id}': {
    args: [id: string, body: Pkcs12Credential | PemCredential | SandboxCredential | CscCredential];
    query: unknown;
    answer: Credential;
  };
  'DELETE /v1/credentials/{id}': { args: [id: string]; query: unknown; answer: void };
  'POST /v1/credentials/{id}/otp': { args: [id: string]; query: unknown; answer: SentCode };
  'POST /v1/documents': { args: [body: NewDocument]; query: unknown; answer: Document };
  'GET /v1/documents': {
    args: [];
    query: {
      limit?: number;
      after?: string;
    };
    answer: DocumentPage;
  };
  'GET /v1/documents/{id}': { args: [id: string]; query: unknown; answer: Document };
  'DELETE /v1/documents/{id}': { args: [id: string]; query: unknown; answer: void };
  'GET /v1/documents/{id}/content': { args: [id: string]; query: unknown; answer: Buffer };
  'GET /v1/me': { args: []; query: unknown; answer: Me };
  'GET /v1/organization': { args: []; query: unknown; answer: Organization };
  'PUT /v1/organization': {
    args: [body: OwnOrganizationInput];
    query: unknown;
    answer: Organization;
  };
  'PATCH /v1/organization': {
    args: [body: OwnOrganizationChangesInput];
    query: unknown;
    answer: Organization;
  };
  'GET /v1/settings': { args: []; query: unknown; answer: Settings };
  'PUT /v1/settings': { args: [body: SettingsInput]; query: unknown; answer: Settings };
  'PATCH /v1/settings': { args: [body: SettingsChangesInput]; query: unknown; answer: Settings };
  'POST /v1/signature-batches': { args: [body: NewBatch]; query: unknown; answer: Batch };
  'GET /v1/signature-batches': {
    args: [];
    query: {
      limit?: number;
      after?: string;
    };
    answer: BatchPage;
  };
  'GET /v1/signature-batches/{id}': { args: [id: string]; query: unknown; answer: Batch };
  'POST /v1/signature-batches/{id}/cancel': { args: [id: string]; query: unknown; answer: Batch };
  'POST /v1/signature-batches/{id}/retry': {
    args: [id: string, body: BatchRetry];
    query: unknown;
    answer: Batch;
  };
  'POST /v1/signatures': {
    args: [body: NewSignature];
    query: {
      include?: 'content';
    };
    answer: Signature;
  };
  'GET /v1/signatures': {
    args: [];
    query: {
      limit?: number;
      after?: string;
      status?: 'WAIT_SIGN' | 'DONE' | 'ERROR';
      batchId?: string;
      reference?: string;
      apiKeyId?: string;
      createdAfter?: string;
      createdBefore?: string;
    };
    answer: SignaturePage;
  };
  'GET /v1/signatures/{id}': {
    args: [id: string];
    query: {
      include?: 'content';
    };
    answer: Signature;
  };
  'PATCH /v1/signatures/{id}': {
    args: [id: string, body: SignatureChanges];
    query: unknown;
    answer: Signature;
  };
  'DELETE /v1/signatures/{id}': {
    args: [id: string];
    query: {
      releaseReference?: boolean;
    };
    answer: void;
  };
  'POST /v1/signatures/{id}/cancel': { args: [id: string]; query: unknown; answer: Signature };
  'GET /v1/signatures/{id}/content': { args: [id: string]; query: unknown; answer: Buffer };
  'POST /v1/signatures/{id}/retry': {
    args: [id: string, body: SignatureRetry];
    query: {
      include?: 'content';
    };
    answer: Signature;
  };
  'POST /v1/templates': { args: [body: NewTemplate]; query: unknown; answer: Template };
  'GET /v1/templates': {
    args: [];
    query: {
      limit?: number;
      after?: string;
    };
    answer: TemplatePage;
  };
  'GET /v1/templates/{id}': { args: [id: string]; query: unknown; answer: Template };
  'PUT /v1/templates/{id}': {
    args: [id: string, body: WholeTemplate];
    query: unknown;
    answer: Template;
  };
  'PATCH /v1/templates/{id}': {
    args: [id: string, body: TemplateChanges];
    query: unknown;
    answer: Template;
  };
  'DELETE /v1/templates/{id}': { args: [id: string]; query: unknown; answer: void };
  'GET /v1/usage': {
    args: [];
    query: {
      from?: string;
      to?: string;
    };
    answer: Usage;
  };
  'POST /v1/verifications': { args: [body: NewVerification]; query: unknown; answer: Verification };
  'GET /v1/verifications': {
    args: [];
    query: {
      limit?: number;
      after?: string;
    };
    answer: VerificationSummaryPage;
  };
  'GET /v1/verifications/{id}': { args: [id: string]; query: unknown; answer: Verification };
  'DELETE /v1/verifications/{id}': { args: [id: string]; query: unknown; answer: void };
  'POST /v1/webhooks': { args: [body: NewWebhook]; query: unknown; answer: WebhookWithSecret };
  'GET /v1/webhooks': {
    args: [];
    query: {
      limit?: number;
      after?: string;
    };
    answer: WebhookPage;
  };
  'GET /v1/webhooks/{id}': { args: [id: string]; query: unknown; answer: Webhook };
  'PUT /v1/webhooks/{id}': {
    args: [id: string, body: WholeWebhook];
    query: unknown;
    answer: Webhook;
  };
  'PATCH /v1/webhooks/{id}': {
    args: [id: string, body: WebhookChanges];
    query: unknown;
    answer: Webhook;
  };
  'DELETE /v1/webhooks/{id}': { args: [id: string]; query: unknown; answer: void };
  'GET /v1/webhooks/{id}/deliveries': {
    args: [id: string];
    query: {
      limit?: number;
      after?: string;
      status?: 'pending' | 'delivered' | 'failed';
      subjectId?: string;
    };
    answer: WebhookDeliveryPage;
  };
  'POST /v1/webhooks/{id}/deliveries/{deliveryId}/retry': {
    args: [id: string, deliveryId: string];
    query: unknown;
    answer: WebhookDelivery;
  };
  'POST /v1/webhooks/{id}/rotate-secret': {
    args: [id: string];
    query: unknown;
    answer: WebhookWithSecret;
  };
  'POST /v1/webhooks/{id}/test': { args: [id: string]; query: unknown; answer: WebhookDelivery };
  'POST /v1/workspaces': { args: [body: NewWorkspaceInput]; query: unknown; answer: NewWorkspace };
  'GET /v1/workspaces': {
    args: [];
    query: {
      limit?: number;
      after?: string;
    };
    answer: WorkspacePage;
  };
  'GET /v1/workspaces/{id}': { args: [id: string]; query: unknown; answer: Workspace };
  'PUT /v1/workspaces/{id}': {
    args: [id: string, body: WorkspaceInput];
    query: unknown;
    answer: Workspace;
  };
  'PATCH /v1/workspaces/{id}': {
    args: [id: string, body: WorkspaceChangesInput];
    query: unknown;
    answer: Workspace;
  };
  'DELETE /v1/workspaces/{id}': { args: [id: string]; query: unknown; answer: void };
}

export const ROUTES = {
  'POST /v1/api-keys': { class: 'write', body: true },
  'GET /v1/api-keys': { class: 'read' },
  'GET /v1/api-keys/{id}': { class: 'read' },
  'PATCH /v1/api-keys/{id}': { class: 'write', body: true },
  'DELETE /v1/api-keys/{id}': { class: 'unlimited' },
  'POST /v1/api-keys/{id}/expire': { class: 'key-expire' },
  'POST /v1/api-keys/{id}/regenerate': { class: 'key-regenerate' },
  'GET /v1/audit-events': { class: 'read' },
  'GET /v1/callback-deliveries': { class: 'read' },
  'POST /v1/callback-deliveries/{id}/retry': { class: 'write' },
  'POST /v1/credentials': { class: 'write', body: true },
  'GET /v1/credentials': { class: 'read' },
  'GET /v1/credentials/{id}': { class: 'read' },
  'PUT /v1/credentials/{id}': { class: 'write', body: true },
  'DELETE /v1/credentials/{id}': { class: 'write' },
  'POST /v1/credentials/{id}/otp': { class: 'write' },
  'POST /v1/documents': { class: 'write', body: true, keyed: true },
  'GET /v1/documents': { class: 'read' },
  'GET /v1/documents/{id}': { class: 'read' },
  'DELETE /v1/documents/{id}': { class: 'write' },
  'GET /v1/documents/{id}/content': { class: 'read', file: true },
  'GET /v1/me': { class: 'read' },
  'GET /v1/organization': { class: 'read' },
  'PUT /v1/organization': { class: 'write', body: true },
  'PATCH /v1/organization': { class: 'write', body: true },
  'GET /v1/settings': { class: 'read' },
  'PUT /v1/settings': { class: 'write', body: true },
  'PATCH /v1/settings': { class: 'write', body: true },
  'POST /v1/signature-batches': { class: 'sign', body: true, keyed: true },
  'GET /v1/signature-batches': { class: 'read' },
  'GET /v1/signature-batches/{id}': { class: 'read' },
  'POST /v1/signature-batches/{id}/cancel': { class: 'write' },
  'POST /v1/signature-batches/{id}/retry': { class: 'sign', body: true },
  'POST /v1/signatures': { class: 'sign', body: true, keyed: true },
  'GET /v1/signatures': { class: 'read' },
  'GET /v1/signatures/{id}': { class: 'read' },
  'PATCH /v1/signatures/{id}': { class: 'write', body: true },
  'DELETE /v1/signatures/{id}': { class: 'write' },
  'POST /v1/signatures/{id}/cancel': { class: 'write' },
  'GET /v1/signatures/{id}/content': { class: 'read', file: true },
  'POST /v1/signatures/{id}/retry': { class: 'sign', body: true },
  'POST /v1/templates': { class: 'write', body: true },
  'GET /v1/templates': { class: 'read' },
  'GET /v1/templates/{id}': { class: 'read' },
  'PUT /v1/templates/{id}': { class: 'write', body: true },
  'PATCH /v1/templates/{id}': { class: 'write', body: true },
  'DELETE /v1/templates/{id}': { class: 'write' },
  'GET /v1/usage': { class: 'read' },
  'POST /v1/verifications': { class: 'verify', body: true, keyed: true },
  'GET /v1/verifications': { class: 'read' },
  'GET /v1/verifications/{id}': { class: 'read' },
  'DELETE /v1/verifications/{id}': { class: 'write' },
  'POST /v1/webhooks': { class: 'webhook', body: true },
  'GET /v1/webhooks': { class: 'read' },
  'GET /v1/webhooks/{id}': { class: 'read' },
  'PUT /v1/webhooks/{id}': { class: 'webhook', body: true },
  'PATCH /v1/webhooks/{id}': { class: 'webhook', body: true },
  'DELETE /v1/webhooks/{id}': { class: 'webhook' },
  'GET /v1/webhooks/{id}/deliveries': { class: 'read' },
  'POST /v1/webhooks/{id}/deliveries/{deliveryId}/retry': { class: 'write' },
  'POST /v1/webhooks/{id}/rotate-secret': { class: 'secret-rotate' },
  'POST /v1/webhooks/{id}/test': { class: 'webhook-test' },
  'POST /v1/workspaces': { class: 'write', body: true },
  'GET /v1/workspaces': { class: 'read' },
  'GET /v1/workspaces/{id}': { class: 'read' },
  'PUT /v1/workspaces/{id}': { class: 'write', body: true },
  'PATCH /v1/workspaces/{id}': { class: 'write', body: true },
  'DELETE /v1/workspaces/{id}': { class: 'write' },
};
