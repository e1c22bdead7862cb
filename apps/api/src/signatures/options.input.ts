import type { Type } from '@nestjs/common';
import { Priority } from '#database';
import {
  FORMAT_NAMES,
  type FormatName,
  type FormatOptions,
  PROFILE_NAMES,
  SIGNATURE_FORMATS,
  SERIALIZATIONS,
} from '#formats';
import { MAX_URL_LENGTH } from '#outbound';
import type { Certification, EmptyField } from '#pdf';
import {
  type Commitment,
  COMMITMENTS,
  DIGEST_NAMES,
  type DigestAlgorithm,
  RSA_SCHEMES,
  type RsaScheme,
} from '#pki';
import {
  type Level,
  LEVELS,
  MAX_EXPIRES_SECONDS,
  type Metadata,
  MIN_EXPIRES_SECONDS,
  type TemplateOptions,
} from '#signatures';
import { Choice, Integer, Nested, NestedList, Pairs, Text, textFault } from '../input/fields.js';
import { SignatureAppearance } from './appearance.input.js';
import { StandardName } from './digest.input.js';
import { EmptySignatureField, Placed } from './placement.input.js';
import { SignaturePolicy } from './policy.input.js';

const optional = true;
const MAX_METADATA_PAIRS = 20;
export const MAX_EMPTY_FIELDS = 100;
const CERTIFICATIONS: Certification[] = ['no-changes', 'form-filling', 'annotations'];

export const METADATA = {
  schema: { type: 'string', maxLength: 1000 },
  faultOf: (entries: [string, unknown][]): string | undefined => {
    if (entries.length > MAX_METADATA_PAIRS) return `must have at most ${MAX_METADATA_PAIRS} pairs`;
    for (const [key, value] of entries) {
      const keyFault = textFault(key, 1, 100);
      if (keyFault) return `keys ${keyFault}`;
      const valueFault = textFault(value, 0, 1000);
      if (valueFault) return `value of ${JSON.stringify(key)} ${valueFault}`;
    }
    return undefined;
  },
};

export class Callback {
  @Text({ max: MAX_URL_LENGTH, description: 'HTTPS, at a public address.' })
  url!: string;
}

/** The fields of everything that waits in the queue. */
export const QUEUEING = {
  expiresInSeconds: (nullable?: boolean): PropertyDecorator =>
    Integer(MIN_EXPIRES_SECONDS, MAX_EXPIRES_SECONDS, {
      optional,
      nullable,
      description:
        "How long it may wait to start, or for its level. Default: the key's own, else 900, or 86,400 for bulk.",
    }),
  priority: (nullable?: boolean): PropertyDecorator =>
    Choice(Object.values(Priority), {
      optional,
      nullable,
      description: "Only lowers the key's priority.",
    }),
  metadata: (nullable?: boolean): PropertyDecorator =>
    Pairs(METADATA, { optional, nullable, description: 'Up to 20 pairs of text, echoed back.' }),
  callback: (nullable?: boolean): PropertyDecorator =>
    Nested(Callback, {
      optional,
      nullable,
      description: "Gets the request's final event, signed with the workspace's `callbackSecret`.",
    }),
};

/** The options that a template can hold. In an update, each is `nullable`. */
export function templateOptionsInput(nullable?: boolean): Type<TemplateOptions> {
  class Options implements TemplateOptions {
    @Choice(FORMAT_NAMES, {
      optional,
      nullable,
      description: 'Default: `pades`, or `cades` for a hash.',
    })
    format?: FormatName;

    @Choice(['enveloped', 'enveloping', 'detached'], {
      optional,
      nullable,
      description:
        'For `xades`, `cades` and `jades`. Default: `enveloped` for `xades`, `enveloping` for `jades`, and `detached` for `cades` or a hash.',
    })
    packaging?: FormatOptions['packaging'];

    @Choice(PROFILE_NAMES, {
      optional,
      nullable,
      description: 'For `xades`: signs as this kind of invoice demands.',
    })
    profile?: FormatOptions['profile'];

    @Choice(SIGNATURE_FORMATS, {
      optional,
      nullable,
      description:
        "For `asice` and `asics`. Default: that of the container's signatures, else `xades`.",
    })
    signatureFormat?: FormatOptions['signatureFormat'];
    @Choice(SERIALIZATIONS, {
      optional,
      nullable,
      description: 'For `jades`. Default: `json`. `compact` is for level B only.',
    })
    serialization?: FormatOptions['serialization'];

    @Choice(LEVELS, { optional, nullable, description: 'Default: `B`. Never lowered.' })
    level?: Level;

    @Text({ optional, nullable, description: "Default: the workspace's default credential." })
    credentialId?: string;

    @StandardName(DIGEST_NAMES, {
      optional,
      nullable,
      description: "Default: SHA-256, unless the hash, the key or the PDF's field needs another.",
    })
    digestAlgorithm?: DigestAlgorithm;

    @Choice(RSA_SCHEMES, {
      optional,
      nullable,
      description: 'For RSA keys. Default: `pkcs1`, unless the key can do only `pss`.',
    })
    signatureScheme?: RsaScheme;

    @Nested(SignaturePolicy, {
      optional,
      nullable,
      description: 'The signature policy. In a PDF, it rules out `reason`.',
    })
    policy?: SignaturePolicy;

    @StandardName(COMMITMENTS, {
      optional,
      nullable,
      description: 'What the signer commits to. In a PDF, it rules out `reason`.',
    })
    commitment?: Commitment;

    @Text({
      optional,
      nullable,
      description: 'The role that the signer claims, such as "Director".',
    })
    signerRole?: string;

    @Text({ optional, nullable, min: 0, max: 1000, description: 'Written into a PDF signature.' })
    reason?: string;

    @Text({ optional, nullable, min: 0, max: 1000, description: 'Written into a PDF signature.' })
    location?: string;

    @Text({ optional, nullable, min: 0, max: 1000, description: 'Written into a PDF signature.' })
    contactInfo?: string;

    @Text({ optional, nullable, description: "The PDF's empty field to fill, or one to create." })
    fieldName?: string;

    @Placed('optional')
    @Nested(SignatureAppearance, {
      optional,
      nullable,
      description: 'Without it, a new field is invisible. A field that exists keeps its position.',
    })
    appearance?: SignatureAppearance;

    @Placed('required')
    @NestedList(EmptySignatureField, MAX_EMPTY_FIELDS, {
      optional,
      nullable,
      min: 0,
      description: 'Signature fields to add for later signers. Each needs x, y, width and height.',
    })
    emptyFields?: EmptyField[];

    @Choice(CERTIFICATIONS, {
      optional,
      nullable,
      description: 'Certifies a PDF that is not yet signed, and says what may still be changed.',
    })
    certify?: Certification;

    @QUEUEING.expiresInSeconds(nullable)
    expiresInSeconds?: number;

    @QUEUEING.priority(nullable)
    priority?: Priority;

    @QUEUEING.metadata(nullable)
    metadata?: Metadata;

    @QUEUEING.callback(nullable)
    callback?: Callback;
  }
  return Options;
}
