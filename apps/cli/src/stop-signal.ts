import { once } from 'node:events';

export interface StopSignal {
  signal: AbortSignal;
  received: Promise<unknown>;
}

/** A repeat changes nothing: one Ctrl-C arrives twice under npm, which passes its own on. */
export function listenForStop(): StopSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => controller.abort());
  return { signal: controller.signal, received: once(controller.signal, 'abort') };
}
