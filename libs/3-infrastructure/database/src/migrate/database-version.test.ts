import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { FUNCTION_REVISION } from './database-version.js';
import { readFunctionFiles } from './function-files.js';

/** After a change to a function, raise FUNCTION_REVISION and add the new digest here. */
const DIGEST_OF_REVISION: Record<number, string> = {
  1: '8e19f4366b6757c7',
  2: 'c4bd86d7743efe7b',
  3: '9cb75cefff8de7ac',
  4: '1ce487ca82d8868c',
};

it('raises the revision with every change to a database function', async () => {
  const hash = createHash('sha256');
  for (const { name, checksum } of await readFunctionFiles()) hash.update(name + checksum);
  expect(hash.digest('hex').slice(0, 16)).toBe(DIGEST_OF_REVISION[FUNCTION_REVISION]);
});
