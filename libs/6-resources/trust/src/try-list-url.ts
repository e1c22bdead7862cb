import type { TrustedListConfig } from '#config';
import type { Sql } from '#database';
import type { Outbound } from '#outbound';
import { readTrustedList } from '#trusted-lists';
import { downloadList, downloadPivot } from './download-list.js';
import { judgeList } from './judge-list.js';
import { storedLists } from './list-store.js';

/**
 * For a command: fetches and judges the configured URL's list as a worker would, but on this
 * thread, and stores nothing. Returns its sequence number.
 */
export async function tryListUrl(
  outbound: Outbound,
  config: TrustedListConfig,
  sql: Sql | undefined,
): Promise<number> {
  const { file } = await downloadList(outbound, config.url!);
  const list = await readTrustedList(file!);
  const held = sql ? await storedLists(sql, [config]) : [];
  await judgeList({ list }, config.signers, held, (url) =>
    downloadPivot(outbound, url, readTrustedList),
  );
  return list.sequence;
}
