import { isBase64, isObject } from 'class-validator';
import {
  MAX_RETENTION_DAYS,
  MAX_TRUSTED_ROOTS,
  RETENTION_GRACE_DAYS,
  type SettingsChanges,
} from '#accounts';
import { MAX_TRUSTED_LISTS } from '#config';
import { MIB } from '#data';
import { PictureFile } from '#pictures';
import { Check, Field } from '../input/field.js';
import { Integer, Nested, Text, TextList } from '../input/fields.js';
import type { Form } from '../input/form-body.js';
import { fromJsonText } from '../input/json-body.js';
import { BrandingInput, EmbedOrigins } from './branding.inputs.js';

const optional = true;
const nullable = true;
const ROOTS = { items: MAX_TRUSTED_ROOTS, length: MIB };

/** The form and the sizes are those of Standard Webhooks. */
function secretFault(value: unknown): string | undefined {
  const key = (typeof value === 'string' && /^whsec_(.+)$/.exec(value)?.[1]) || '';
  const bytes = isBase64(key) ? Buffer.byteLength(key, 'base64') : 0;
  return bytes >= 24 && bytes <= 64 ? undefined : 'must be whsec_ and 24 to 64 bytes in base64';
}

export class SettingsInput implements SettingsChanges {
  static readonly isChange = true;

  @Text({ optional, nullable, description: 'Signs when a request names no credential.' })
  defaultCredentialId?: string | null;

  @Text({ optional, nullable, description: 'Applies when a request names no template.' })
  defaultTemplateId?: string | null;

  @Integer(1, MAX_RETENTION_DAYS, {
    optional,
    description: `How long content is kept, at first 30. A shorter time erases nothing for ${RETENTION_GRACE_DAYS} days.`,
  })
  retentionDays?: number;

  @Text({ optional, nullable, description: 'Ignored, so that what GET answered can be sent back.' })
  retentionEffectiveAt?: string | null;

  @Integer(1, MAX_RETENTION_DAYS, {
    optional,
    nullable,
    description: `How long a signing request is kept after it has ended. At first \`null\`: until it is deleted. A shorter time erases nothing for ${RETENTION_GRACE_DAYS} days.`,
  })
  signingRequestRetentionDays?: number | null;

  @Text({ optional, nullable, description: 'Ignored, like `retentionEffectiveAt`.' })
  signingRequestRetentionEffectiveAt?: string | null;

  @Nested(BrandingInput, {
    optional,
    nullable,
    description:
      'Shapes the signing page and its mails. `PATCH` changes only the parts given, and `null` removes one.',
  })
  branding?: BrandingInput | null;

  @EmbedOrigins()
  embedOrigins?: string[];

  @TextList(ROOTS, {
    optional,
    description:
      'PEM texts, or base64 of DER or .p7b files. They replace the whole list. A bundle is split into its certificates.',
  })
  trustedRoots?: string[];

  @TextList(
    { items: MAX_TRUSTED_LISTS, length: 64 },
    { optional, description: 'The trusted lists to trust: names from `GET /v1/trusted-lists`.' },
  )
  trustedLists?: string[];

  @Field(
    { optional, description: 'Signs callbacks: `whsec_` and 24 to 64 bytes in base64.' },
    { schema: { type: String }, checks: [Check(secretFault)] },
  )
  callbackSecret?: string;

  /** A form's `file` is the logo. */
  static fromForm(form: Form): Record<string, unknown> {
    const file = form.onlyFile();
    const body = form.rest();
    const branding = fromJsonText(body.branding, 'branding') ?? {};
    if (!file || !isObject(branding)) return body;
    return { ...body, branding: { ...branding, logo: new PictureFile(file.content as Buffer) } };
  }
}

export class SettingsChangesInput extends SettingsInput {
  @TextList(ROOTS, { optional, description: 'PEM texts to trust beside the other roots.' })
  addTrustedRoots?: string[];

  @TextList(ROOTS, { optional, description: 'PEM texts to stop trusting. The other roots stay.' })
  removeTrustedRoots?: string[];
}
