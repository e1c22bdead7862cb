export { checkList, followPivots, type Issue } from './accept-list.js';
export { ListedServices, qualifyCertificate } from './listed-services.js';
export { readTrustedList } from './read/read-list.js';
export { inSharedMemory } from './service-index.js';
export * from './trusted-list.js';
