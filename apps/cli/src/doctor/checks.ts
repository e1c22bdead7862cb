import type { Check } from './check.js';
import { bucket } from './checks/bucket.js';
import { contentFolder } from './checks/content-folder.js';
import { mailServer } from './checks/mail-server.js';
import { masterKey } from './checks/master-key.js';
import { postgres } from './checks/postgres.js';
import { proxy } from './checks/proxy.js';
import { redis } from './checks/redis.js';
import { signers } from './checks/signers.js';
import { storedContent } from './checks/stored-content.js';
import { timestampAuthorities } from './checks/timestamp-authorities.js';
import { tlsFiles } from './checks/tls-files.js';
import { traces } from './checks/traces.js';
import { trustedLists } from './checks/trusted-lists.js';

/** In the order in which they are printed. */
export const CHECKS: Check[] = [
  postgres,
  masterKey,
  redis,
  proxy,
  bucket,
  contentFolder,
  storedContent,
  signers,
  timestampAuthorities,
  trustedLists,
  mailServer,
  tlsFiles,
  traces,
];
