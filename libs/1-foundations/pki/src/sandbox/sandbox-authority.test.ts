import { stat } from 'node:fs/promises';
import { expect, it } from 'vitest';
import { createSandboxAuthority, issueSandboxCredential } from './sandbox-authority.js';

it("leaves Node's thread pool to others while many RSA keys are wanted", async () => {
  const authority = await createSandboxAuthority();
  let issued = 0;
  const all = Array.from({ length: 8 }, () =>
    issueSandboxCredential(authority, { name: 'Test' }).then(() => issued++),
  );
  await stat('.');
  await stat('.');
  // Behind eight keys in a pool of four, the file would have waited for five of them.
  expect(issued).toBeLessThan(4);
  await Promise.all(all);
}, 60_000);
