export { CertificateQualifier, type Listed } from './certificate-qualifier.js';
export { DownloadFailed, downloadList, downloadPivot, MAX_LIST_BYTES } from './download-list.js';
export { HeldLists } from './held-lists.js';
export { ListRefresher } from './list-refresher.js';
export { type ListStatus, listStatuses } from './list-status.js';
export { TrustModule } from './trust.module.js';
export { type OfferedList, TrustedLists } from './trusted-lists.js';
export { tryListUrl } from './try-list-url.js';
