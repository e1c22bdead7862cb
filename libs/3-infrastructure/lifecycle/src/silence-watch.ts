const TICK_MS = 500;
const SILENT_TICKS = 7;

/**
 * Notices, within 4 seconds, a server that is probed all the time and sends nothing back: a frozen
 * one, or one behind a partition. It counts ticks and not time, so a stall of this process, however
 * long, counts as one tick.
 *
 * @param bytesReceived Changes whenever the server has sent something.
 * @returns The function that ends the watch.
 */
export function watchForSilence(bytesReceived: () => number, onSilence: () => void): () => void {
  let received = 0;
  let silentTicks = 0;
  const timer = setInterval(() => {
    const before = received;
    received = bytesReceived();
    silentTicks = received === before ? silentTicks + 1 : 0;
    if (silentTicks < SILENT_TICKS) return;
    silentTicks = 0;
    onSilence();
  }, TICK_MS).unref();
  return () => {
    clearInterval(timer);
  };
}
