import { InvalidField } from '#errors';
import type { Metadata } from '#signatures';
import { Pairs, Time } from '../input/fields.js';
import { PageQuery } from '../input/page.query.js';
import { METADATA } from './options.input.js';

const optional = true;

/** The filters that the lists of signatures and of signing requests share. */
export class HistoryQuery extends PageQuery {
  @Pairs(METADATA, { optional, description: '`metadata[key]=value`. Every pair must match.' })
  metadata?: Metadata;

  @Time({ optional })
  createdAfter?: Date;

  @Time({ optional })
  createdBefore?: Date;

  static fromQuery(query: Record<string, unknown>): Record<string, unknown> {
    const entries = Object.entries(query);
    const keyOf = (name: string): string | undefined => /^metadata\[(.*)\]$/s.exec(name)?.[1];
    const pairs = entries.flatMap(([name, value]): [string, unknown][] => {
      const key = keyOf(name);
      return key === undefined ? [] : [[key, value]];
    });
    if (pairs.length === 0) return query;
    if ('metadata' in query) throw new InvalidField('metadata', 'must be given in one way only');
    const others = entries.filter(([name]) => keyOf(name) === undefined);
    return { ...Object.fromEntries(others), metadata: Object.fromEntries(pairs) };
  }
}
