import type { BatchOptions } from '#client';

export type SignFlags = BatchOptions & {
  out: string;
  url?: string;
  json?: boolean;
  overwrite?: boolean;
  image?: string;
  container?: string;
};
