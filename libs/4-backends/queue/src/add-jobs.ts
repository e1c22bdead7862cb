import type { Queue } from 'bullmq';
import { Deadline } from '#lifecycle';
import { type Redis, RedisUnavailable } from '#redis';

/** BullMQ waits for Redis to come back, which would hold up a stop. A lost job is added again. */
const ADD_TIMEOUT_MS = 3000;

/**
 * Jobs get no id. With one, BullMQ would drop a job that is added again while a dead worker still
 * holds the first.
 */
export async function addJobs(
  redis: Redis,
  queue: Queue | undefined,
  jobs: { name: string; data: object; priority?: number }[],
): Promise<void> {
  if (jobs.length === 0) return;
  if (!redis.isUp) throw new RedisUnavailable();
  const bulk = jobs.map(({ name, data, priority }) => ({
    name,
    data,
    opts: { priority, removeOnComplete: true, removeOnFail: true },
  }));
  const added = redis.run(async () => queue?.addBulk(bulk));
  await Deadline.in(ADD_TIMEOUT_MS).race(added, () => {
    throw new RedisUnavailable();
  });
}
