import { destination, type DestinationStream } from 'pino';

/** Standard output. The lines of one event-loop iteration are batched into one write. */
export function logOutput(): DestinationStream {
  const output = destination({ sync: true });
  let unwritten = '';
  const flush = (): void => {
    if (unwritten) output.write(unwritten);
    unwritten = '';
  };
  process.on('exit', flush);
  return {
    write(line) {
      if (!unwritten) setImmediate(flush);
      unwritten += line;
    },
  };
}
