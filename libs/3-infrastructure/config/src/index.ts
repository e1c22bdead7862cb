export type { BucketConfig } from './bucket-url.js';
export { type AddressRange, parseRange } from './address-range.js';
export {
  Config,
  DEFAULT_PORTS,
  loadConfig,
  loadDatabaseUrl,
  loadMasterKeys,
  loadOutboundConfig,
  loadProxyConfig,
  type Role,
  type SignerConfig,
  type SignerEntry,
} from './config.js';
export type { MailConfig, SmtpServer } from './mail-settings.js';
export { PACKAGE_ROOT } from './package-root.js';
export type { ProxyConfig, ProxyServer } from './proxy-settings.js';
export { parseSentinelUrl } from './sentinel-url.js';
export { urlSetting } from './settings.js';
export type { AuthorityConfig } from './timestamp-authorities.js';
export { MAX_TRUSTED_LISTS, TRUSTED_LIST_NAME, type TrustedListConfig } from './trusted-lists.js';
