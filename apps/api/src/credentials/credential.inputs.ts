import { applyDecorators } from '@nestjs/common';
import { ApiBody, ApiExtraModels, refs } from '@nestjs/swagger';
import { OperatorOnly } from '#credentials';
import { MIB } from '#data';
import { InvalidField } from '#errors';
import { isOperatorKind } from '#signers';
import { Bytes, Choice, Flag, Text } from '../input/fields.js';
import type { Form } from '../input/form-body.js';
import type { InputClass } from '../input/input.pipe.js';

const optional = true;
export const MAX_PEM_CHARACTERS = 250_000;

class Pkcs12Credential {
  @Choice(['pkcs12'])
  kind!: 'pkcs12';

  @Bytes({ of: 'a credential', bytes: MIB }, { description: 'The .p12 or .pfx file.' })
  content!: Buffer;

  @Text({ optional, min: 0, max: 1000, description: 'Opens the file. It is not stored.' })
  password?: string;
}

class PemCredential {
  @Choice(['pem'])
  kind!: 'pem';

  @Text({ max: MAX_PEM_CHARACTERS, description: 'PEM text.' })
  privateKey!: string;

  @Text({ max: MAX_PEM_CHARACTERS, description: 'PEM text: the chain, in any order.' })
  certificates!: string;

  @Text({ optional, min: 0, max: 1000, description: 'Opens an encrypted key. It is not stored.' })
  password?: string;
}

class SandboxCredential {
  @Choice(['sandbox'])
  kind!: 'sandbox';

  @Choice(['rsa', 'ec'], { optional, description: 'RSA-2048 (the default) or ECDSA P-256.' })
  keyType?: 'rsa' | 'ec';

  @Flag({ optional, description: 'It demands a one-time code for each signature.' })
  otp?: boolean;
}

class CscCredential {
  @Choice(['csc'])
  kind!: 'csc';

  @Text({ description: 'A CSC signer that the operator has set up.' })
  signer!: string;

  @Text({ max: 1000, description: "The provider's `credentialID`." })
  remoteId!: string;

  @Text({ optional, max: 8000, description: 'A bearer token. Or give the OAuth client.' })
  accessToken?: string;

  @Text({ optional, max: 1000 })
  clientId?: string;

  @Text({ optional, max: 1000 })
  clientSecret?: string;

  @Text({ optional })
  pin?: string;
}

const VARIANTS = new Map<unknown, InputClass>([
  ['pkcs12', Pkcs12Credential],
  ['pem', PemCredential],
  ['sandbox', SandboxCredential],
  ['csc', CscCredential],
]);

/** A placeholder for the variant that the body's `kind` selects. */
export class NewCredential {
  static variantFor(body: Record<string, unknown>): InputClass {
    const variant = VARIANTS.get(body.kind);
    if (variant) return variant;
    if (isOperatorKind(body.kind)) throw new OperatorOnly(String(body.kind));
    throw new InvalidField('kind', `must be one of: ${[...VARIANTS.keys()].join(', ')}`);
  }

  static fromForm(form: Form): Record<string, unknown> {
    const file = form.onlyFile();
    const fields = form.rest();
    if (file && fields.kind !== 'pkcs12') throw new InvalidField('file', 'is for the kind pkcs12');
    return { ...fields, ...(file && { content: file.content }) };
  }
}

export function CredentialBody(): MethodDecorator {
  const variants = [...VARIANTS.values()];
  return applyDecorators(
    ApiExtraModels(...variants),
    ApiBody({ schema: { oneOf: refs(...variants) } }),
  );
}
