import { z } from 'zod';

export interface BucketConfig {
  /** The base URL of the objects, without credentials or a trailing slash. */
  url: string;
  region: string;
  accessKeyId: string;
  secretAccessKey: string;
}

const FAULT =
  'must be a URL like https://KEY:SECRET@s3.example.com/bucket?region=eu-west-1, ' +
  'with the key and the secret percent-encoded';

export const bucketUrl = z.string().transform((text, context): BucketConfig => {
  try {
    const { protocol, origin, pathname, username, password, searchParams, hash } = new URL(text);
    const path = pathname.replace(/\/+$/, '');
    const hasOtherParts = hash || [...searchParams.keys()].some((name) => name !== 'region');
    if (/^https?:$/.test(protocol) && username && password && path && !hasOtherParts) {
      return {
        url: origin + path,
        region: searchParams.get('region') || 'us-east-1',
        accessKeyId: decodeURIComponent(username),
        secretAccessKey: decodeURIComponent(password),
      };
    }
  } catch {
    // The parser's own error would carry the secret.
  }
  context.addIssue(FAULT);
  return z.NEVER;
});
