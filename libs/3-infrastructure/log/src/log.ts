import type { LoggerService } from '@nestjs/common';
import { type Logger, pino } from 'pino';
import type { Config } from '#config';
import { logOutput } from './log-output.js';

type Fields = Record<string, unknown>;

/** JSON lines on standard output. Pass an error as `err`. A class, so that it can be injected. */
export abstract class Log {
  abstract debug(fields: Fields, message: string): void;
  abstract info(fields: Fields, message: string): void;
  abstract warn(fields: Fields, message: string): void;
  abstract error(fields: Fields, message: string): void;
}

export function createLog(config: Config): Logger {
  return pino(
    {
      name: config.role,
      level: config.logLevel,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError },
    },
    logOutput(),
  );
}

/**
 * Logs only selected fields. Drivers attach rows, command arguments and request bodies to their
 * errors, and Prisma and the JSON parser quote their input in the message.
 */
function describeError(error: unknown): Fields {
  if (!(error instanceof Error)) return { type: typeof error };
  const quotesInput = error instanceof SyntaxError || error.name.startsWith('Prisma');
  return {
    type: error.name,
    code: 'code' in error ? error.code : undefined,
    message: quotesInput ? undefined : error.message,
    stack: error.stack?.split('\n').filter((line) => line.startsWith('    at ')),
    cause: error.cause === undefined ? undefined : describeError(error.cause),
  };
}

/** A logger for Nest's own messages. Its normal startup messages are of no use to an operator. */
export function nestLogger(log: Log): LoggerService {
  const write =
    (level: keyof Log) =>
    (message: unknown): void => {
      if (typeof message === 'string') log[level]({}, message);
      else log[level]({ err: message }, 'framework error');
    };
  return { log: write('debug'), warn: write('warn'), error: write('error') };
}
