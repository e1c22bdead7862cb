import type { Worker } from 'node:cluster';

const BEAT_MS = 5000;
/** A minute. Beats are counted, not time, so that a paused machine loses no child. */
const MOST_MISSED = 12;

/** In a child: shows its primary that its event loop runs. */
export function sendHeartbeats(): void {
  setInterval(() => process.send!({ beat: true }, () => undefined), BEAT_MS).unref();
}

/** In the primary. A supervisor never sees a child hang, since the others answer its probes. */
export function watchHeartbeats(child: Pick<Worker, 'on'>, onSilence: () => void): void {
  let missed = 0;
  child.on('message', () => (missed = 0));
  const timer = setInterval(() => ++missed > MOST_MISSED && onSilence(), BEAT_MS).unref();
  child.on('exit', () => clearInterval(timer));
}
