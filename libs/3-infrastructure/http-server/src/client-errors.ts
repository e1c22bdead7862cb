import type { Socket } from 'node:net';
import { newId } from '#data';
import { InvalidField } from '#errors';
import { errorBody } from './error-answer.js';
import { isDraining } from './unread-bodies.js';

/** Responds to input that Node's HTTP parser refused. No request object exists for it. */
export function answerClientError(cause: NodeJS.ErrnoException, socket: Socket): void {
  if (!socket.writable || isDraining(socket)) {
    socket.destroy();
    return;
  }
  const error =
    cause.code === 'ERR_HTTP_REQUEST_TIMEOUT'
      ? new InvalidField('request', 'took too long to arrive', 408)
      : cause.code === 'HPE_HEADER_OVERFLOW'
        ? new InvalidField('headers', 'must be at most 16 KiB in all')
        : new InvalidField('request', 'is not valid HTTP');
  const body = errorBody(error, newId('req'));
  const text = JSON.stringify(body);
  const head = [
    `HTTP/1.1 ${error.status} ${body.error}`,
    'Content-Type: application/json; charset=utf-8',
    `Content-Length: ${Buffer.byteLength(text)}`,
    `X-Request-Id: ${body.requestId}`,
    'Connection: close',
  ];
  socket.end(`${head.join('\r\n')}\r\n\r\n${text}`, () => socket.destroy());
}
