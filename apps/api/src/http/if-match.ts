import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { type Precondition, versionOf } from '#database';
import { VersionChanged } from '#errors';

/** A comma between the quotes belongs to the tag. */
const TAG = /(?:^|,)\s*(?:W\/)?"([^"]*)"(?=\s*(?:,|$))/g;

/**
 * Reads `If-Match`: `*`, or a list of tags. Only a tag's version is compared, which is the part
 * before the dot. Unlike in RFC 9110, a weak tag can match: ours are all strong, so a `W/` comes from
 * a proxy that compressed the answer, and the version is as exact as before.
 */
export function preconditionOf(header: string | undefined): Precondition {
  if (header === undefined || header.trim() === '*') return { isOpen: true, check: () => {} };
  const versions = [...header.matchAll(TAG)].map(([, text]) => text!.split('.')[0]);
  return {
    isOpen: false,
    check(current) {
      const version = versionOf(current);
      if (!version) throw new Error('A precondition needs a versioned view.');
      if (versions.includes(version)) return;
      if (versions.length > 0) throw new VersionChanged();
      throw new VersionChanged('malformed-etag', 'If-Match must be an ETag with its quotes, or *.');
    },
  };
}

/** Every PUT and PATCH takes this, and hands it to its use case. */
export const IfMatch = createParamDecorator((_: unknown, context: ExecutionContext) =>
  preconditionOf(context.switchToHttp().getRequest<FastifyRequest>().headers['if-match']),
);
