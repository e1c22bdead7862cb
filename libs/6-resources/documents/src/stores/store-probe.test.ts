import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { WriteFault } from '#lifecycle';
import type { Log } from '#log';
import { type ContentStore, StoreFailed } from './content-store.js';
import { StoreProbe } from './store-probe.js';
import { StorageUnavailable } from './watched-store.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function probeOf(put: ContentStore['put']) {
  const log = { error: vi.fn(), info: vi.fn() };
  const refusal = () => new StorageUnavailable();
  const fault = new WriteFault({ label: 'storage', name: 'it', refusal }, log as unknown as Log);
  const store = { put, read: () => Promise.resolve(null), delete: () => Promise.resolve() };
  const probe = new StoreProbe(store, fault);
  const write = (size: number) =>
    probe.put('blob', 0, Buffer.alloc(size), new AbortController().signal);
  return { fault, log, write };
}

it('finds a read-only store without any request', async () => {
  const { fault } = probeOf(() => Promise.reject(new StoreFailed('EROFS')));
  await vi.advanceTimersByTimeAsync(10_000);
  expect(fault.cause).toBe('read-only');
});

it('holds a store to be full until the write that failed would fit', async () => {
  let room = 1000;
  const { fault, log, write } = probeOf((_id, _segment, { length }) =>
    length > room ? Promise.reject(new StoreFailed('ENOSPC')) : Promise.resolve(),
  );
  await expect(write(5000)).rejects.toThrow('ENOSPC');
  await write(10);
  await vi.advanceTimersByTimeAsync(30_000);
  expect(fault.cause).toBe('full');

  room = 5000;
  await vi.advanceTimersByTimeAsync(1000);
  expect(fault.cause).toBeUndefined();
  expect(log.error).toHaveBeenCalledOnce();
});

const untilAborted = (signal: AbortSignal) =>
  new Promise<void>((_, reject) => {
    signal.addEventListener('abort', () => reject(new StoreFailed('AbortError')));
  });

it('fails a write to a silent store within 5 seconds, and the next at once', async () => {
  const { fault, write } = probeOf((_id, _segment, _bytes, signal) => untilAborted(signal));
  const failed = vi.fn();
  write(5000).catch(failed);
  await vi.advanceTimersByTimeAsync(4500);
  expect(failed).toHaveBeenCalledOnce();
  expect(fault.cause).toBe('hanging');
  await expect(write(1)).rejects.toThrow(StoreFailed);
});

it('leaves a slow write alone while the store takes others', async () => {
  const { fault, write } = probeOf((id, _segment, _bytes, signal) =>
    id === 'blob' ? untilAborted(signal) : Promise.resolve(),
  );
  const failed = vi.fn();
  write(5000).catch(failed);
  await vi.advanceTimersByTimeAsync(15_000);
  expect(failed).not.toHaveBeenCalled();
  expect(fault.cause).toBeUndefined();
});
