import { MessageChannel } from 'node:worker_threads';

/** Less is not worth it, and may lie in Node's shared pool. */
const LEAST_BYTES = 2 ** 14;

/** What is sent to a closed port is dropped. */
const { port1: nowhere } = new MessageChannel();
nowhere.close();

/**
 * Gives a large buffer's memory back at once, and leaves it and every view of it empty. Left to V8,
 * each 64 MiB of such buffers costs a collection of the whole heap, and an idle thread keeps them.
 */
export function freeBytes(bytes: Buffer | null | undefined): void {
  if (!bytes || bytes.length < LEAST_BYTES || bytes.length !== bytes.buffer.byteLength) return;
  nowhere.postMessage(null, [bytes.buffer as ArrayBuffer]);
}
