import type { Config, TrustedListConfig } from '#config';
import { Outbound } from '#outbound';
import { type ListStatus, listStatuses, tryListUrl } from '#trust';
import { type Check, PROXY_SETTINGS, Skipped } from '../check.js';
import type { Installation } from '../installation.js';

const SETTING = 'QGW_TRUSTED_LISTS';

export const trustedLists: Check = {
  name: 'Trusted list',
  settings: [SETTING, 'QGW_OUTBOUND_ALLOW', 'QGW_OFFLINE', ...PROXY_SETTINGS],
  trials: (config, installation) =>
    config.trustedLists.map((list) => ({
      label: list.name,
      setting: SETTING,
      run: () => tryList(list, config, installation),
    })),
};

async function tryList(
  list: TrustedListConfig,
  { outboundAllow, offline }: Config,
  installation: Installation,
): Promise<string> {
  const database = await installation.database();
  const found: string[] = [];
  if (list.url) {
    const sequence = await tryListUrl(new Outbound(outboundAllow, { offline }), list, database);
    found.push(`${new URL(list.url).host} gave number ${sequence}, with an accepted signer.`);
  } else if (!database) throw new Skipped('Postgres is not ready.');

  const statuses = database ? await listStatuses(database, [list]) : [];
  if (statuses.length === 0 && !list.url) {
    throw new Error(
      `No list by these signers is held. Run \`quillgate admin trusted-lists import ${list.name}\`.`,
    );
  }
  const faults = statuses.flatMap(faultsOf);
  if (faults.length > 0) throw new Error(faults.join(' '));
  return [...found, `Lists held: ${statuses.length}.`].join(' ');
}

function faultsOf({ name, territory, nextUpdate, error }: ListStatus): string[] {
  if (error) return [`${territory ?? name}: ${error}`];
  if (!nextUpdate || nextUpdate > new Date()) return [];
  return [`${territory}: Its next issue was due on ${nextUpdate.toISOString().slice(0, 10)}.`];
}
