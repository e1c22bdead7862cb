import { destination, type DestinationStream } from 'pino';

/** A longer write to a pipe can be split, and another process's lines then land inside a line. */
const ATOMIC_BYTES = 4096;

/** Standard output. The lines of one event-loop iteration are batched into few writes. */
export function logOutput(
  output: DestinationStream = destination({ sync: true }),
): DestinationStream {
  let [unwritten, bytes] = ['', 0];
  const flush = (): void => {
    if (unwritten) output.write(unwritten);
    [unwritten, bytes] = ['', 0];
  };
  process.on('exit', flush);
  return {
    write(line) {
      if (!unwritten) setImmediate(flush);
      const size = Buffer.byteLength(line);
      if (bytes + size > ATOMIC_BYTES) flush();
      unwritten += line;
      bytes += size;
    },
  };
}
