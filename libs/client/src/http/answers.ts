import type { ErrorReport } from '../api-types.js';
import { errorOf } from '../error-of.js';
import { type QuillgateError, UnexpectedAnswer } from '../errors.js';
import type { Answer } from './exchange.js';

export function jsonOf(answer: Answer): unknown {
  const body = answer.status === 204 ? undefined : parsed(answer);
  if (body === null) throw new UnexpectedAnswer(answer.status);
  return body;
}

export function refusalOf(answer: Answer): QuillgateError {
  const body = parsed(answer) as Partial<ErrorReport> | null;
  const isOurs = typeof body?.code === 'number' && typeof body.name === 'string' && body.details;
  return isOurs ? errorOf(body as ErrorReport, answer.status) : new UnexpectedAnswer(answer.status);
}

function parsed({ bytes }: Answer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return null;
  }
}
