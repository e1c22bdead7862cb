import { MessageChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import { asBuffers } from './as-buffers.js';

/** Loads numbered parts of a file. The buffers must be new, since they move to the thread. */
export type LoadParts = (numbers: number[]) => Promise<Buffer[]>;

/** The same in the thread, which blocks until the parts have come. */
export type FetchParts = (numbers: number[]) => Buffer[];

/** The thread's end of the line on which it asks for parts. */
export interface PartLine {
  port: MessagePort;
  /** Becomes 1 when an answer waits on the port. */
  answered: Int32Array;
}

/**
 * Answers a thread's requests, until its end of the line is closed. A request for which `load`
 * fails gets an answer that makes the thread throw.
 */
export function servePartLine(load: LoadParts): PartLine {
  const { port1: own, port2: port } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const answer = (parts: Buffer[] | null): void => {
    own.postMessage(parts, parts?.flatMap(transferable));
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  };
  own.on('message', (numbers: number[]) => void load(numbers).then(answer, () => answer(null)));
  return { port, answered };
}

export function fetchOver({ port, answered }: PartLine): FetchParts {
  return (numbers) => {
    Atomics.store(answered, 0, 0);
    port.postMessage(numbers);
    // A loop, since the wake-up for the answer before may come late.
    while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
    const parts = receiveMessageOnPort(port)!.message as Buffer[] | null;
    if (!parts) throw new Error('The parts could not be loaded.');
    return asBuffers(parts);
  };
}

/** A buffer that shares its memory is copied instead. */
export function transferable(bytes: Buffer): ArrayBuffer[] {
  return bytes.length === bytes.buffer.byteLength ? [bytes.buffer as ArrayBuffer] : [];
}
