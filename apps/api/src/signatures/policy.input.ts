import { Matches } from 'class-validator';
import { MAX_URL_LENGTH } from '#outbound';
import { POLICY_HASHES, type SignaturePolicy as Policy } from '#pki';
import { Check, Field } from '../input/field.js';
import { Text } from '../input/fields.js';
import { decodeHash, StandardName } from './digest.input.js';

export class SignaturePolicy implements Policy {
  @Text({
    description: 'An OID, with or without `urn:oid:`. For `xades` and `jades`, it may be any URI.',
  })
  id!: string;

  @Field(
    { description: "The hash of the policy's document, in base64 or hex." },
    {
      convert: (value) => {
        const hash = decodeHash(value);
        return Buffer.isBuffer(hash) ? hash.toString('base64') : value;
      },
      schema: { type: String },
      checks: [
        Check((value) =>
          Buffer.isBuffer(decodeHash(value)) ? undefined : 'must be a digest, in base64 or hex',
        ),
      ],
    },
  )
  hash!: string;

  @StandardName(Object.keys(POLICY_HASHES))
  hashAlgorithm!: Policy['hashAlgorithm'];

  @Matches(/^[a-z][a-z\d+.-]*:[!-~]+$/i, { message: 'must be a URL in ASCII, without spaces' })
  @Text({
    optional: true,
    max: MAX_URL_LENGTH,
    description: 'Where it is published. Never fetched.',
  })
  url?: string;
}
