import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { type Precondition, versionOf } from '#database';
import { VersionChanged } from '#errors';

/** A comma between the quotes belongs to the tag. */
const TAG = /(?:^|,)\s*(W\/)?"([^"]*)"(?=\s*(?:,|$))/g;

/**
 * Reads `If-Match` as RFC 9110 says: `*`, or a list in which a weak tag matches nothing. Only a
 * tag's version is compared, which is the part before the dot.
 */
export function preconditionOf(header: string | undefined): Precondition {
  if (header === undefined || header.trim() === '*') return { isOpen: true, check: () => {} };
  const tags = [...header.matchAll(TAG)].map(([, weak, text]) => ({
    isWeak: weak !== undefined,
    version: text!.split('.')[0],
  }));
  return {
    isOpen: false,
    check(current) {
      const version = versionOf(current);
      if (!version) throw new Error('A precondition needs a versioned view.');
      const same = tags.filter((tag) => tag.version === version);
      if (same.some(({ isWeak }) => !isWeak)) return;
      if (same.length > 0) {
        throw new VersionChanged(
          'weak-etag',
          'If-Match takes no weak ETag. A compressing proxy added the W/, so send it without.',
        );
      }
      if (tags.length > 0) throw new VersionChanged();
      throw new VersionChanged('malformed-etag', 'If-Match must be an ETag with its quotes, or *.');
    },
  };
}

/** Every PUT and PATCH takes this, and hands it to its use case. */
export const IfMatch = createParamDecorator((_: unknown, context: ExecutionContext) =>
  preconditionOf(context.switchToHttp().getRequest<FastifyRequest>().headers['if-match']),
);
