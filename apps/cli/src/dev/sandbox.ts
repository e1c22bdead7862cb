import { StartupError } from '#errors';
import type { DataFolder } from './data-folder.js';

/** Saved after each step, so that an interrupted start can resume. */
const PROGRESS_FILE = 'sandbox-state.json';

export interface Sandbox {
  apiKey: string;
  rootCertificate: string;
}

interface Credential {
  kind: string;
  certificates: string[];
}

/**
 * Returns the sandbox of an earlier start, or creates one through the API as any operator would.
 */
export async function ensureSandbox(
  folder: DataFolder,
  { url, adminToken }: { url: string; adminToken: string },
): Promise<Sandbox> {
  let { apiKey, rootCertificate } = (await folder.read<Partial<Sandbox>>(PROGRESS_FILE)) ?? {};

  // The saved key is unknown if DATABASE_URL now names a different database.
  if (!apiKey || (await send(`${url}/v1/me`, apiKey)).status === 401) {
    const organization = await call<{ apiKey: { secret: string } }>(
      `${url}/admin/v1/organizations`,
      adminToken,
      { name: 'Sandbox', tier: 'team' },
    );
    apiKey = organization.apiKey.secret;
    rootCertificate = undefined;
    await folder.write(PROGRESS_FILE, { apiKey });
  }

  if (!rootCertificate) {
    const credentials = `${url}/v1/credentials`;
    const { data } = await call<{ data: Credential[] }>(credentials, apiKey);
    const credential =
      data.findLast(({ kind }) => kind === 'sandbox') ??
      (await call<Credential>(credentials, apiKey, { kind: 'sandbox' }));
    rootCertificate = credential.certificates.at(-1)!;
    await folder.write(PROGRESS_FILE, { apiKey, rootCertificate });
  }
  return { apiKey, rootCertificate };
}

/** A new link that signs in the sandbox's owner. A suspended sandbox has none. */
export async function dashboardLink(
  { url, adminToken }: { url: string; adminToken: string },
  { apiKey }: Sandbox,
): Promise<string | undefined> {
  const me = await send(`${url}/v1/me`, apiKey);
  if (!me.ok) return undefined;
  const { organization } = (await me.json()) as { organization: { id: string } };
  const path = `/dashboard/api/sandboxes/${organization.id}/link`;
  return (await call<{ url: string }>(url + path, adminToken, {})).url;
}

async function call<T>(url: string, token: string, body?: object): Promise<T> {
  const response = await send(url, token, body);
  if (response.ok) return (await response.json()) as T;
  throw new StartupError(`The sandbox could not be made. ${url} said: ${await response.text()}`);
}

function send(url: string, token: string, body?: object): Promise<Response> {
  return fetch(url, {
    method: body ? 'POST' : 'GET',
    headers: {
      authorization: `Bearer ${token}`,
      ...(body && { 'content-type': 'application/json' }),
    },
    body: body && JSON.stringify(body),
  });
}
