import { once } from 'node:events';

export interface StopSignal {
  signal: AbortSignal;
  received: Promise<unknown>;
}

/**
 * A repeated signal is ignored. Under npm one Ctrl-C arrives twice, because npm forwards it too.
 */
export function listenForStop(): StopSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => controller.abort());
  return { signal: controller.signal, received: once(controller.signal, 'abort') };
}
