export { type AddressRange, parseRange } from './address-range.js';
export {
  Config,
  loadConfig,
  loadDatabaseUrl,
  loadMasterKeys,
  type Pkcs11SignerConfig,
  type Role,
  type SignerConfig,
  SOFTWARE_SIGNER,
} from './config.js';
export { PACKAGE_ROOT } from './package-root.js';
export { parseSentinelUrl } from './sentinel-url.js';
