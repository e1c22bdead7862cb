import { MessageChannel } from 'node:worker_threads';

/** Smaller buffers are not worth freeing, and may be part of Node's shared pool. */
const LEAST_BYTES = 2 ** 14;

/** What is sent to a closed port is dropped. */
const { port1: nowhere } = new MessageChannel();
nowhere.close();

/**
 * Frees a large buffer's memory at once, leaving it and all its views empty. Otherwise every 64 MiB
 * of such buffers triggers a full garbage collection, and an idle thread never frees them.
 */
export function freeBytes(bytes: Buffer | null | undefined): void {
  if (!bytes || bytes.length < LEAST_BYTES || bytes.length !== bytes.buffer.byteLength) return;
  nowhere.postMessage(null, [bytes.buffer as ArrayBuffer]);
}
