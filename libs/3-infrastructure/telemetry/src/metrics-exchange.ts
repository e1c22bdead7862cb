// How the processes of one API or worker pool their metrics, through their primary.
import type { Worker } from 'node:cluster';
import { type EventEmitter, on } from 'node:events';
import type { Registry } from 'prom-client';

const REPORT_WITHIN_MS = 3000;

type Report = Awaited<ReturnType<Registry['getMetricsAsJSON']>>;

export interface Gathered {
  reports: Report[];
  /** Every process has answered. */
  isComplete: boolean;
}

/** A message is an object with one of these fields. */
interface Messages {
  joined: true;
  allJoined: true;
  gather: true;
  gathered: Gathered;
  askReport: true;
  report: Report;
}

async function next<Kind extends keyof Messages>(
  from: EventEmitter,
  kind: Kind,
  signal?: AbortSignal,
): Promise<Messages[Kind]> {
  const messages = on(from, 'message', { signal }) as AsyncIterable<[Partial<Messages>]>;
  for await (const [message] of messages) if (message[kind]) return message[kind];
  throw new Error('The messages have ended.');
}

/** A process that is gone is noticed by its exit, so a failure to send is dropped. */
function send(to: Worker | NodeJS.Process, message: Partial<Messages>): void {
  (to as Worker).send(message, () => undefined);
}

/** In a child. Resolves once every child has joined. */
export async function joinExchange(registry: Registry): Promise<void> {
  process.on('message', ({ askReport }: Partial<Messages>) => {
    if (askReport) void registry.getMetricsAsJSON().then((report) => send(process, { report }));
  });
  send(process, { joined: true });
  await next(process, 'allJoined');
}

/** In a child. Answers its own report too. */
export function gatherReports(): Promise<Gathered> {
  send(process, { gather: true });
  return next(process, 'gathered');
}

/** In the primary. Resolves once every child has joined. */
export async function hostExchange(children: Worker[]): Promise<void> {
  // Keep the last counts of a child that does not respond. Prometheus would read a drop in the sums
  // as a restart.
  const lastCounts = new Map<Worker, Report>();

  async function gather(): Promise<Gathered> {
    let isComplete = true;
    const reports = children.map(async (child) => {
      if (child.isConnected()) {
        send(child, { askReport: true });
        const signal = AbortSignal.timeout(REPORT_WITHIN_MS);
        const report = await next(child, 'report', signal).catch(() => undefined);
        if (report) {
          const counts = report.filter(({ type }) => String(type) !== 'gauge');
          lastCounts.set(child, counts);
          return report;
        }
        isComplete = false;
      }
      return lastCounts.get(child) ?? [];
    });
    return { reports: await Promise.all(reports), isComplete };
  }

  let open: Promise<Gathered> | undefined;
  for (const child of children) {
    child.on('message', (message: Partial<Messages>) => {
      if (!message.gather) return;
      open ??= gather().finally(() => (open = undefined));
      void open.then((gathered) => send(child, { gathered }));
    });
  }
  await Promise.all(children.map((child) => next(child, 'joined')));
  for (const child of children) send(child, { allJoined: true });
}
