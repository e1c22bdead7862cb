import { z } from 'zod';
import { type Credential, CREDENTIAL_STATUSES } from '#credentials';
import { CredentialKind } from '#database';
import { QUALIFICATIONS } from '#pki';
import type { Listed } from '#trust';
import { component, pageOf } from '../openapi/answers.js';
import { TrustServiceSchema } from '../verifications/verification.schemas.js';

export type ShownCredential = Credential & Listed;

export const CredentialSchema = component<ShownCredential>(
  'Credential',
  z.object({
    id: z.string(),
    kind: z.enum(CredentialKind),
    signer: z.string(),
    subject: z.string(),
    keyType: z
      .enum(['rsa', 'ec'])
      .nullable()
      .describe('`null` until a generated key has its certificate.'),
    notAfter: z.date().nullable().describe('`null` until a generated key has its certificate.'),
    status: z.enum(CREDENTIAL_STATUSES).describe('Only an `active` credential signs.'),
    revokedAt: z.date().nullable().describe("When its certificate, or an issuer's, was revoked."),
    requiresOtp: z.boolean(),
    certificates: z.array(z.string()).describe("PEM, the signer's own first."),
    csr: z.string().nullable().describe('For a generated key: its certificate request, as PEM.'),
    trustService: TrustServiceSchema.nullable().describe(
      "The service that issued its certificate, on any of the operator's trusted lists.",
    ),
    qualification: z
      .enum(QUALIFICATIONS)
      .nullable()
      .describe(
        'What a signature that it makes now is, by those lists. `null` if its certificate is not qualified.',
      ),
    createdAt: z.date(),
  }),
);

export const CredentialPageSchema = pageOf(CredentialSchema);
