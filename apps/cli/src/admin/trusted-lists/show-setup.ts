import { loadOutboundConfig, TRUSTED_LIST_NAME } from '#config';
import { Outbound } from '#outbound';
import { DownloadFailed, downloadList, downloadPivot } from '#trust';
import {
  followPivots,
  type Issue,
  type ListSigner,
  MAX_PIVOTS,
  readTrustedList,
  type TrustedList,
} from '#trusted-lists';
import { CommandError } from '../../command-error.js';
import { printable, readListFile, readListFrom } from './list-files.js';

interface Found {
  list: TrustedList;
  pivots: Issue[];
  url?: string;
}

/** Prints what an operator must compare before trusting a list, and then its setting. */
export async function showSetup(
  sources: string[],
  name: string | undefined,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  if (name !== undefined && !TRUSTED_LIST_NAME.test(name)) {
    throw new CommandError('--name must be 1 to 64 letters, digits, dots, hyphens or underscores.');
  }
  const url = sources.find((source) => /^https?:\/\//i.test(source));
  if (url && sources.length > 1) throw new CommandError('Give one URL, or only files.');
  const found = url ? await fromUrl(url, env) : await fromFiles(sources);
  const { list } = found;
  const signers = new Map([list.signer, ...list.ownSigners].map((each) => [each.sha256, each]));
  const entry = {
    name: name ?? list.territory.toLowerCase(),
    url: found.url,
    signers: [...signers.keys()],
  };
  const lines = [
    `${list.territory} number ${list.sequence}, issued ${list.issuedAt.slice(0, 10)}, ` +
      (list.isListOfLists
        ? `with ${list.pointers.length} national lists.`
        : `with ${list.serviceCount} services.`),
    '',
    'Its signature is intact, and was made by:',
    ...describe(list.signer),
    ...(signers.size > 1 ? ['', 'It names these other signers:'] : []),
    ...[...signers.values()].slice(1).flatMap(describe),
    '',
    ...(await howToCompare(found)),
    '',
    'Then give every api and worker process this setting:',
    `QGW_TRUSTED_LISTS='${JSON.stringify([entry]).replaceAll("'", '%27')}'`,
    ...(url ? [] : ['', 'It has no "url", so nothing is fetched. Add one, or import the files.']),
  ];
  console.log(lines.map(printable).join('\n'));
}

function describe({ sha256, subject, notAfter }: ListSigner): string[] {
  return [`  ${sha256}`, `    ${subject} (until ${notAfter.slice(0, 10)})`];
}

/** A notice names the signers of its own day. Pivots have changed them since. */
async function howToCompare({ list, pivots }: Found): Promise<string[]> {
  if (!list.notice) {
    return ["Anyone can sign a list. Check its signer's SHA-256 with whoever publishes it."];
  }
  const lines = [
    "Anyone can sign a list. Find its signer's SHA-256 in the official notice:",
    `  ${list.notice}`,
    "The list itself gives that address. The EU's notice is in the Official Journal, on eur-lex.europa.eu.",
  ];
  const earlier = new Map<string, Issue>();
  for (const pivot of pivots) {
    const { sha256 } = pivot.signer;
    if (sha256 !== list.signer.sha256 && (await leadsTo(list, sha256, pivots))) {
      earlier.set(sha256, pivot);
    }
  }
  if (earlier.size > 0) {
    lines.push('', 'Or find one of these earlier signers there. Their pivots lead to this list:');
    lines.push(...[...earlier.values()].flatMap(({ signer }) => describe(signer)));
  }
  const given = new Set([list, ...pivots].map(({ sequence }) => sequence));
  if (earlier.size === 0 && given.size <= list.pivots.length) {
    lines.push(
      '',
      'If the notice lacks it, run this again with the files of the list and its pivots:',
    );
    lines.push(...list.pivots.map((pivot) => `  ${pivot}`));
  }
  return lines;
}

async function leadsTo(list: TrustedList, signer: string, pivots: Issue[]): Promise<boolean> {
  const atHand = { ...list, pivots: Object.keys(pivots) };
  const allowed = await followPivots(atHand, { configured: [signer] }, (index) =>
    Promise.resolve(pivots[Number(index)]),
  );
  return allowed.includes(list.signer.sha256);
}

/** Nothing is fetched. Of a list of lists and its national lists, the former is meant. */
async function fromFiles(paths: string[]): Promise<Found> {
  const all: TrustedList[] = [];
  for (const path of paths) all.push((await readListFile(path)).list);
  const [list, ...pivots] = all
    .filter(({ isListOfLists }) => isListOfLists)
    .sort((a, b) => b.sequence - a.sequence);
  if (list) return { list, pivots };
  if (all.length > 1) throw new CommandError('Give one list, or a list of lists with its pivots.');
  return { list: all[0]!, pivots: [] };
}

/** By the service's own rules, so that a URL that works here works there. */
async function fromUrl(url: string, env: NodeJS.ProcessEnv): Promise<Found> {
  const { outboundAllow, offline } = loadOutboundConfig(env);
  const outbound = new Outbound(outboundAllow, { offline });
  const { file } = await downloadList(outbound, url).catch((error: unknown) => {
    throw error instanceof DownloadFailed ? new CommandError(error.message) : error;
  });
  const list = await readListFrom(url, file!);
  const pivots = await Promise.all(
    list.pivots
      .slice(0, MAX_PIVOTS)
      .map((pivot) => downloadPivot(outbound, pivot, readTrustedList)),
  );
  return { list, pivots: pivots.filter((pivot) => pivot !== undefined), url };
}
