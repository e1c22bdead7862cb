import { destination, type DestinationStream } from 'pino';

/** Standard output, with one write for all the lines of a turn of the event loop. */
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
