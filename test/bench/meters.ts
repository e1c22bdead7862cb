import { readFileSync, writeFileSync } from 'node:fs';
import { Redis } from 'ioredis';
import type { Stack } from '../support/stack.js';

const MS_PER_TICK = 10;

export type CpuMs = Record<'api' | 'worker' | 'postgres' | 'redis', number>;

export const sumOf = (values: number[]) => values.reduce((sum, value) => sum + value, 0);

/** User and system time, with that of its children, those that have ended too. */
export function cpuMsOf(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ');
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ');
  const own = sumOf(fields.slice(11, 15).map(Number)) * MS_PER_TICK;
  try {
    return own + sumOf(children.filter(Boolean).map(Number).map(cpuMsOf));
  } catch {
    // A child has just ended, so its time is now with this process.
    return cpuMsOf(pid);
  }
}

/** Answers a function that runs some work, and tells what CPU time each part used meanwhile. */
export async function cpuMeter(stack: Stack) {
  const [postmaster] = await stack.sql(`SELECT pg_read_file('postmaster.pid') AS text`);
  const redis = new Redis(stack.redis.url);
  const info = await redis.info('server').finally(() => redis.disconnect());
  const read = (): CpuMs => ({
    api: sumOf(stack.apis.map(({ pid }) => cpuMsOf(pid))),
    worker: sumOf(stack.workers.map(({ pid }) => cpuMsOf(pid))),
    postgres: cpuMsOf(parseInt(postmaster.text)),
    redis: cpuMsOf(Number(/process_id:(\d+)/.exec(info)![1])),
  });
  return async <Result>(work: () => Promise<Result>) => {
    const before = read();
    const result = await work();
    const parts = read();
    for (const part of Object.keys(parts) as (keyof CpuMs)[]) parts[part] -= before[part];
    return { result, parts, cpuMs: sumOf(Object.values(parts)) };
  };
}

/** `VmRSS` is what a process has in memory now, and `VmHWM` the most that it ever had. */
export function memoryMibOf(pid: number, field: 'VmRSS' | 'VmHWM') {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)![1]) / 1024;
}

/** Answers a function that tells how far the process's memory has risen since, at its highest. */
export function watchPeakMib(pid: number) {
  writeFileSync(`/proc/${pid}/clear_refs`, '5');
  const before = memoryMibOf(pid, 'VmRSS');
  return () => memoryMibOf(pid, 'VmHWM') - before;
}
