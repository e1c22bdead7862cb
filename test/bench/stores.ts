import { startSeaweed } from '../support/seaweed.js';
import { type Stack, startStack } from '../support/stack.js';
import { temporaryFolder } from '../support/temporary-folder.js';

export type Store = 'postgres' | 'folder' | 'bucket';

async function startStore(store: Store): Promise<{ env?: object; stop?: () => Promise<void> }> {
  if (store === 'postgres') return {};
  if (store === 'folder') {
    const folder = await temporaryFolder();
    return { env: { QGW_CONTENT_DIR: folder.path }, stop: () => folder.remove() };
  }
  const bucket = await startSeaweed();
  return { env: { QGW_S3_URL: bucket.url }, stop: () => bucket.stop() };
}

/** Runs some work on a new stack that keeps its content in this store. */
export async function onStackWith<Result>(
  store: Store,
  work: (stack: Stack) => Promise<Result>,
  env: Record<string, string> = {},
) {
  const started = await startStore(store);
  try {
    const stack = await startStack({ env: { ...env, ...started.env } });
    return await work(stack).finally(() => stack.stop());
  } finally {
    await started.stop?.();
  }
}
