export { checkList, followPivots, type Issue, MAX_PIVOTS } from './accept-list.js';
export { ListedServices, qualifyCertificate } from './listed-services.js';
export { readTrustedList } from './read/read-list.js';
export * from './trusted-list.js';
