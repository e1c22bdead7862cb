import { DEFAULT_PAGE_SIZE, type PageRequest } from '#database';
import { Integer, Text } from './fields.js';

export class PageQuery implements PageRequest {
  @Integer(1, 200, { optional: true, description: `Default: ${DEFAULT_PAGE_SIZE}.` })
  limit?: number;

  @Text({ optional: true, description: 'The `nextCursor` of the page before.' })
  after?: string;
}
