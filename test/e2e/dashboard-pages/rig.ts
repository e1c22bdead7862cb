import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { ApiClient, operatorOf } from '../../support/api-client.js';
import { type Browser, type PageOptions, startBrowser } from '../../support/browser.js';
import { type CscStandIn, startCscStandIn } from '../../support/csc-stand-in.js';
import { MemberClient } from '../../support/member-client.js';
import { createTestIdentity, type TestIdentity } from '../../support/openssl-pki.js';
import { TimestampStandIn } from '../../support/openssl-tsa.js';
import { createSoftHsm, type SoftHsm } from '../../support/softhsm.js';
import { type Stack, startStack } from '../../support/stack.js';
import { signerHash } from '../../support/trusted-list.js';
import { ALLOW_RECEIVER } from '../../support/webhook-receiver.js';

// What the cases in this folder share. Each variable is set once `useDashboard`'s hook has run.
export let stack: Stack;
export let browser: Browser;
export let provider: CscStandIn;
let authority: TimestampStandIn;
export let hsm: SoftHsm;
export let url: string;
export let organizationId: string;
export let admin: ApiClient;
export let owner: MemberClient;
export let member: MemberClient;
export let sandbox: any;
export let listSigner: TestIdentity;

export function useDashboard() {
  beforeAll(async () => {
    [provider, authority, hsm] = await Promise.all([
      startCscStandIn(),
      TimestampStandIn.start(),
      createSoftHsm(),
    ]);
    const signers = [
      { name: 'remote', kind: 'csc', url: provider.url, capacity: 1 },
      { ...hsm.signer, pin: hsm.pin },
    ];
    listSigner = await createTestIdentity({ keyType: 'ec' });
    const QGW_TRUSTED_LISTS = JSON.stringify([{ name: 'eu', signers: [signerHash(listSigner)] }]);
    stack = await startStack({
      env: {
        ...ALLOW_RECEIVER,
        ...hsm.env,
        QGW_TSA_URL: authority.url,
        QGW_SIGNERS: JSON.stringify(signers),
        QGW_TRUSTED_LISTS,
      },
    });
    url = stack.apis[0]!.url;
    browser = await startBrowser(url);
    const organization = await operatorOf(stack).create('/admin/v1/organizations', {
      name: 'Example',
      tier: 'platform',
      ownerEmail: 'owner@example.com',
    });
    organizationId = organization.id;
    admin = new ApiClient(url, organization.apiKey.secret);
    owner = await new MemberClient(url).accept(organization.ownerInviteUrl);
    member = await new MemberClient(url).accept(await invite('member'));
    sandbox = await admin.create('/v1/credentials', { kind: 'sandbox', keyType: 'ec' });
  });

  afterAll(async () => {
    await Promise.all([browser?.stop(), stack?.stop(), provider?.close(), authority?.stop()]);
    await hsm?.remove();
  });
}

export async function invite(role: string): Promise<string> {
  const email = `${role}@example.com`;
  return (await owner.create('/dashboard/api/invitations', { email, role })).url;
}

export function open(path: string, options: PageOptions = {}, as = owner) {
  const cookies = [...as.cookies].map(([name, value]) => ({ name, value, url }));
  return browser.open(`/dashboard${path}`, { cookies, ...options });
}

export async function pauseSigner() {
  const resume = async () =>
    void (await operatorOf(stack).post('/admin/v1/signers/software/resume'));
  onTestFinished(resume);
  await operatorOf(stack).post('/admin/v1/signers/software/pause');
  return resume;
}

export const read = async (path: string) => (await admin.get(path)).body;
