import { MIB } from '#data';
import { DocumentRejected } from '#errors';
import { type Outbound, OutboundFailed } from '#outbound';
import { isListRefused, type Issue, type TrustedList } from '#trusted-lists';

/** The largest national lists have under 10 MiB. */
export const MAX_LIST_BYTES = 32 * MIB;
const TIMEOUT_MS = 60_000;
const SILENCE_MS = 15_000;
const MAX_REDIRECTS = 5;

const CAUSES: Record<OutboundFailed['reason'], string> = {
  'address-not-allowed': 'its address is not allowed. See QGW_OUTBOUND_ALLOW and QGW_OFFLINE',
  'name-not-resolved': 'its name was not found. See your DNS, the proxy settings and QGW_OFFLINE',
  'connection-failed': 'the connection failed',
  'proxy-failed': 'the proxy failed',
  'tls-failed': "the server's TLS certificate was refused. NODE_EXTRA_CA_CERTS can add its CA",
  timeout: 'the server did not answer in time',
  'reply-too-large': `it is larger than ${MAX_LIST_BYTES / MIB} MiB`,
};

export class DownloadFailed extends Error {
  constructor(url: string, cause: string) {
    super(`The list at ${URL.parse(url)?.host ?? 'its address'} cannot be fetched: ${cause}.`);
  }
}

/** Whether the list or its server is at fault, and not the service. */
export function isListFault(error: unknown): error is Error {
  return (
    isListRefused(error) || error instanceof DownloadFailed || error instanceof DocumentRejected
  );
}

/** What the server said of the copy that is held. */
export interface Validators {
  etag?: string | null;
  lastModified?: string | null;
}

export interface Download extends Validators {
  /** Absent if the copy that is held is current. */
  file?: Buffer;
}

/** Plain HTTP is allowed, since lists are signed and some countries publish them that way. */
export async function downloadList(
  outbound: Outbound,
  url: string,
  held: Validators = {},
): Promise<Download> {
  const conditions = {
    ...(held.etag && { 'if-none-match': held.etag }),
    ...(held.lastModified && { 'if-modified-since': held.lastModified }),
  };
  const { status, bytes, etag, lastModified } = await outbound
    .request(url, {
      method: 'GET',
      headers: { accept: 'application/vnd.etsi.tsl+xml, */*', ...conditions },
      allowHttp: true,
      maxRedirects: MAX_REDIRECTS,
      maxReplyBytes: MAX_LIST_BYTES,
      timeoutMs: TIMEOUT_MS,
      silenceMs: SILENCE_MS,
    })
    .catch((error: unknown) => {
      throw new DownloadFailed(url, CAUSES[OutboundFailed.from(error).reason]);
    });
  if (status === 200) return { file: bytes, etag, lastModified };
  if (status === 304 && Object.keys(conditions).length > 0) {
    return { etag: held.etag, lastModified: held.lastModified };
  }
  throw new DownloadFailed(url, `the server answered ${status}`);
}

/** A pivot that is missing or broken is left out. The list may not need it. */
export async function downloadPivot(
  outbound: Outbound,
  url: string,
  read: (file: Buffer) => Promise<TrustedList>,
): Promise<Issue | undefined> {
  try {
    const { file } = await downloadList(outbound, url);
    const { sequence, signer, ownSigners, isListOfLists } = await read(file!);
    return isListOfLists ? { sequence, signer, ownSigners } : undefined;
  } catch (error) {
    if (isListFault(error)) return undefined;
    throw error;
  }
}
