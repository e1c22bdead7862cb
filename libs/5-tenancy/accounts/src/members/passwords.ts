import { scrypt } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { MIB } from '#data';
import { Unavailable } from '#errors';
import { KeyedLimit } from '#lifecycle';
import { Fingerprints } from '#vault';

const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 64 * MIB };
const MAX_WAITING = 32;

@Injectable()
export class Passwords {
  /** Uses one of Node's four pool threads, because DNS lookups, files and zlib need the others. */
  private readonly thread = pLimit(1);
  private readonly turns = new KeyedLimit(1);

  constructor(private readonly fingerprints: Fingerprints) {}

  /**
   * The salt is a keyed hash of the email address, and is not stored. A sign-in then costs one hash
   * whether no organization has the address or a thousand do, so its timing reveals nothing, and
   * inviting the address cannot slow it down. Requesters are served round-robin.
   */
  hash(email: string, password: string, requester: string): Promise<string> {
    const salt = this.fingerprints.of('password-salt', email);
    return this.turns.run(requester, () => {
      if (this.thread.pendingCount >= MAX_WAITING) {
        throw new Unavailable('Too many people are signing in. Please retry.', {
          reason: 'overloaded',
        });
      }
      return this.thread(() => derive(password.normalize('NFKC'), salt));
    });
  }
}

function derive(password: string, salt: string): Promise<string> {
  return new Promise((resolve, reject) => {
    scrypt(password, salt, 32, COST, (error, key) => {
      if (error) reject(error);
      else resolve(`scrypt$${COST.N}$${COST.r}$${COST.p}$${key.toString('base64url')}`);
    });
  });
}
