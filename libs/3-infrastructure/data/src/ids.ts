import { v7 } from 'uuid';

export type IdPrefix =
  | 'org'
  | 'ws'
  | 'key'
  | 'mem'
  | 'inv'
  | 'cred'
  | 'doc'
  | 'sig'
  | 'batch'
  | 'blob'
  | 'req'
  | 'tpl'
  | 'aud'
  | 'wh'
  | 'evt'
  | 'dlv'
  | 'ver';

/** Ids that one process makes sort in the order made, which keeps index inserts local. */
export function newId(prefix: IdPrefix): string {
  return `${prefix}_${v7().replaceAll('-', '')}`;
}
