export { bulkTurns } from './bulk-turns.js';
export { forEachSlice, joinSlices, KIB, MIB, sha256, slicesOf } from './bytes.js';
export { isEmailAddress, MAX_EMAIL_LENGTH } from './email-address.js';
export { formatBytes } from './format-bytes.js';
export { freeBytes } from './free-bytes.js';
export { leaveRoomForBuffers } from './heap-room.js';
export { newId } from './ids.js';
export { isSameSecret } from './is-same-secret.js';
export { readPackageFile } from './read-package-file.js';
