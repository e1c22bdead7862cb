// In the bundle, this takes the place of the checksum that yazl computes byte by byte in JavaScript.
export { crc32 as unsigned } from 'node:zlib';
