import { millisecondsOf, percentile } from '../figures.js';
import { cpuMsOf, sumOf } from '../meters.js';
import type { Call, Fresh } from './subject.js';

/** The kernel counts CPU time in steps of 10 ms, so a row needs many of them. */
const ROW_MS = 250;
const FRESH_CALLS = 8;
/** A first call that takes this long has no start-up in it worth leaving out. */
const LONG_MS = 800;

export interface Timing {
  wallMs: number;
  cpuMs: number;
}

/** One call at a time: the median wall time, and the mean CPU time of all the service's processes. */
export async function timeCall(pid: number, work: Call | Fresh): Promise<Timing> {
  const isFresh = 'make' in work;
  async function run(call: Call, forMs: number) {
    const before = cpuMsOf(pid);
    const walls = [await millisecondsOf(call)];
    while (sumOf(walls) < forMs) walls.push(await millisecondsOf(call));
    return { walls, cpuMs: cpuMsOf(pid) - before };
  }
  const next = async (forMs: number) => (isFresh ? run(await work.make(), 0) : run(work, forMs));

  const first = await next(0);
  const runs = first.walls[0]! > LONG_MS ? [first] : [];
  const walls = () => runs.flatMap((each) => each.walls);
  while (sumOf(walls()) < ROW_MS && runs.length < FRESH_CALLS) runs.push(await next(ROW_MS));
  const cpuMs = sumOf(runs.map((each) => each.cpuMs)) / walls().length;
  return { wallMs: percentile(walls(), 50), cpuMs };
}
