import type { Deadline } from '../http/deadline.js';
import type { Reply } from '../http/transport.js';

const MIN_PAUSE_MS = 1000;
const MAX_PAUSE_MS = 30_000;

interface Waiting {
  status: string;
  estimatedWaitSeconds?: number | null;
}

/** Polls no sooner than `Retry-After`, and less often as the actual or estimated wait grows. */
export async function untilEnded<State extends Waiting>(
  read: () => Promise<Reply<State>>,
  deadline: Deadline,
  first?: Reply<State>,
): Promise<State> {
  const began = performance.now();
  let reply = first ?? (await read());
  while (reply.value.status === 'WAIT_SIGN') {
    const waitedMs = performance.now() - began;
    const aheadMs = (reply.value.estimatedWaitSeconds ?? 0) * 1000;
    const pauseMs = Math.min(MAX_PAUSE_MS, Math.max(waitedMs / 10, aheadMs / 4));
    await deadline.sleep(Math.max(MIN_PAUSE_MS, reply.retryAfterMs, pauseMs));
    reply = await read();
  }
  return reply.value;
}
