import { z } from 'zod';
import { FORMATS } from '#formats';
import type { ChangeKind } from '#pdf';
import {
  type ChainCertificate,
  INDICATIONS,
  QUALIFICATIONS,
  type ReasonCode,
  type SignatureReport,
  SUB_INDICATIONS,
  VERIFICATION_REASONS,
} from '#pki';
import type { Verification, VerificationSummary } from '#verifications';
import { component } from '../openapi/answers.js';

const VERDICTS = ['VALID', 'INVALID', 'INDETERMINATE'] as const;
const CHANGE_KINDS: { [Kind in ChangeKind]: Kind } = {
  signature: 'signature',
  'document-timestamp': 'document-timestamp',
  'validation-data': 'validation-data',
  'form-filling': 'form-filling',
  annotations: 'annotations',
  metadata: 'metadata',
  'page-content': 'page-content',
  pages: 'pages',
  'locked-field': 'locked-field',
  'signature-removed': 'signature-removed',
  'trailing-data': 'trailing-data',
  other: 'other',
};

const VERIFIED_FORMATS: string[] = FORMATS.filter((it) => it.verification).map(({ name }) => name);

const text = z.string();

export const TrustServiceSchema = z.object({
  list: text.describe('The name of the list in `trustedLists`.'),
  territory: text,
  provider: text,
  name: text,
  status: text.describe('At the time that counts, such as `granted` or `withdrawn`.'),
});
const time = z.string().meta({ format: 'date-time' });

const certificate = z.object({
  subject: text,
  issuer: text,
  serialNumber: text,
  notBefore: time,
  notAfter: time,
  sha256: text,
});

const ChainCertificateSchema = component<ChainCertificate>(
  'ChainCertificate',
  certificate.extend({
    trustAnchor: z.boolean().describe('The workspace trusts this very certificate.'),
    revocation: z
      .object({
        status: z.enum(['good', 'revoked', 'unknown', 'not-required']),
        source: z.enum(['ocsp', 'crl']).nullable(),
        embedded: z.boolean().describe('The answer was in the file, and not fetched.'),
        thisUpdate: time.nullable(),
        nextUpdate: time.nullable(),
        revokedAt: time.nullable(),
      })
      .nullable()
      .describe('Null for the trust anchor, or if the chain had failed already.'),
  }),
);

const VerifiedSignatureSchema = component<SignatureReport>(
  'VerifiedSignature',
  z.object({
    format: z.enum(VERIFIED_FORMATS),
    kind: z.enum(['signature', 'countersignature', 'document-timestamp']),
    verdict: z.enum(VERDICTS),
    indication: z.enum(INDICATIONS).describe('By ETSI EN 319 102-1.'),
    subIndication: z.enum(SUB_INDICATIONS).nullable(),
    intact: z
      .boolean()
      .nullable()
      .describe(
        'Whether the signed bytes are unchanged. Null if that cannot be checked. Rely on `verdict` alone.',
      ),
    trusted: z.boolean(),
    trustService: TrustServiceSchema.nullable().describe(
      'The service on a trusted list that its certificate chains to.',
    ),
    trustedListSequence: z
      .int()
      .nullable()
      .describe('The sequence number of the list that has `trustService`.'),
    qualification: z
      .enum(QUALIFICATIONS)
      .nullable()
      .describe('By ETSI TS 119 615. Only a `VALID` entry has one.'),
    qualifiedTime: z
      .boolean()
      .describe("An intact signature's `provenTime` comes from a qualified timestamp."),
    signedData: z
      .array(z.object({ name: text.nullable(), sha256: text }))
      .describe('What it signs.'),
    coversWholeDocument: z.boolean(),
    laterChanges: z.array(
      z.object({
        kind: z.enum(CHANGE_KINDS),
        verdict: z.enum(['permitted', 'forbidden', 'unrecognised']),
        description: text,
      }),
    ),
    level: z.enum(['B', 'T', 'LT', 'LTA']).nullable(),
    signer: certificate.nullable(),
    chain: z
      .array(ChainCertificateSchema)
      .describe("The signer's certificate, then each issuer, as far as they were found."),
    timestampChain: z
      .array(ChainCertificateSchema)
      .describe('The same for the authority that gave `provenTime`, or else `timestampTime`.'),
    claimedTime: time.nullable().describe("The signer's own word, which proves nothing."),
    timestampTime: time.nullable().describe('What its earliest timestamp states, trusted or not.'),
    provenTime: time.nullable().describe('What its earliest trusted timestamp states.'),
    validationTime: time.describe('When its certificates had to be valid.'),
    revisionEnd: z
      .int()
      .nullable()
      .describe("A PDF's first so many bytes are the file as it was when this was added."),
    fieldName: text.nullable(),
    subFilter: text.nullable(),
    reason: text.nullable(),
    location: text.nullable(),
    certification: z.enum(['no-changes', 'form-filling', 'annotations']).nullable(),
    reasons: z.array(
      z.object({
        code: z.enum(Object.keys(VERIFICATION_REASONS) as ReasonCode[]),
        message: text,
        detail: text.optional().describe('The start of `message`, where that is about this case.'),
        places: z
          .array(
            z.object({ page: z.int(), x: z.int(), y: z.int(), width: z.int(), height: z.int() }),
          )
          .optional()
          .describe(
            'Only with `content-covered`: where, in points from the top left of the page as displayed.',
          ),
      }),
    ),
  }),
);

const summary = {
  id: text,
  verdict: z.enum([...VERDICTS, 'UNSIGNED']).describe("The worst entry's."),
  document: z.object({ name: text.nullable(), size: z.int(), sha256: text }),
  createdAt: z.date(),
};

export const VerificationSummarySchema = component<VerificationSummary>(
  'VerificationSummary',
  z.object(summary),
);

export const VerificationSchema = component<Verification>(
  'Verification',
  z.object({
    ...summary,
    signatures: z.array(VerifiedSignatureSchema),
    contents: z
      .array(z.object({ name: text.nullable(), content: text.describe('In base64.') }))
      .optional()
      .describe('Only with `include=content`: the enclosed data that intact signatures cover.'),
  }),
);
