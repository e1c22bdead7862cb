import type { FastifyInstance } from 'fastify';
import { KIB } from '#data';
import { isRead } from './etags.js';

const LARGE_ANSWER = 64 * KIB;

/**
 * A large JSON answer, such as a long list, stays in memory until its client reads it. So it counts
 * against the byte budget, and the read is refused if there is no room. Add this before the other
 * hooks that act on an answer.
 */
export function countUnreadAnswers(fastify: FastifyInstance): void {
  fastify.addHook('onSend', (request, _reply, payload, done) => {
    if (typeof payload === 'string' && payload.length > LARGE_ANSWER && isRead(request)) {
      request.hold?.growTo(payload.length);
    }
    done(null, payload);
  });
}
