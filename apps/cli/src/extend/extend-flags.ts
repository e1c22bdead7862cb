import type { ExtendOptions } from '#client';

export interface ExtendFlags extends Pick<ExtendOptions, 'level' | 'metadata' | 'priority'> {
  out: string;
  signature?: string;
  url?: string;
  json?: boolean;
  overwrite?: boolean;
}
