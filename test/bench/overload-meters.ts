import { readFileSync } from 'node:fs';
import { Redis } from 'ioredis';
import type { Stack } from '../support/stack.js';

const MS_PER_TICK = 10;

/** With its children, those that have ended too. */
function cpuMsOf(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ');
  const own = fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks) * MS_PER_TICK, 0);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ');
  return children.filter(Boolean).reduce((sum, child) => sum + cpuMsOf(Number(child)), own);
}

/** Reads the CPU time that the API, the worker, Postgres and Redis have used together. */
export async function cpuMeter(stack: Stack) {
  const [postmaster] = await stack.sql(`SELECT pg_read_file('postmaster.pid') AS text`);
  const redis = new Redis(stack.redis.url);
  const info = await redis.info('server').finally(() => redis.disconnect());
  const pids = [
    ...[...stack.apis, ...stack.workers].map(({ pid }) => pid),
    parseInt(postmaster.text),
    Number(/process_id:(\d+)/.exec(info)![1]),
  ];
  return () => pids.reduce((sum, pid) => sum + cpuMsOf(pid), 0);
}

export function peakMibOf(pid: number) {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;
}
