import { Injectable } from '@nestjs/common';
import { Database, Deadline, Fingerprints, pause, type Pkcs11SignerConfig } from '#platform';
import { TokenFault } from './token-messages.js';
import { CALL_TIMEOUT_MS } from './token-process.js';

/** Longer than a login can take. After it, the worker that tried is taken to be dead. */
const TRY_SECONDS = (3 * CALL_TIMEOUT_MS) / 1000;
const ASK_EVERY_MS = 50;
const REFUSED = "The token refused the signer's PIN, which is not tried again. Set the right one.";

/**
 * A token locks after a few wrong PINs. So workers log in one at a time, and a PIN that was refused
 * stays refused for all of them, also after a restart.
 */
@Injectable()
export class PinTrials {
  constructor(
    private readonly database: Database,
    private readonly fingerprints: Fingerprints,
  ) {}

  async run(signer: Pkcs11SignerConfig, pin: string, logIn: () => Promise<void>): Promise<void> {
    const trial = [signer.name, this.fingerprints.of('token-pin', signer.tokenLabel, pin)];
    await this.start(trial);
    let isRefused = false;
    try {
      await logIn();
    } catch (error) {
      isRefused = error instanceof TokenFault && error.kind === 'wrong-pin';
      throw isRefused ? new TokenFault('wrong-pin', REFUSED) : error;
    } finally {
      await this.database.query(
        `${isRefused ? 'UPDATE pin_trials SET open_until = NULL' : 'DELETE FROM pin_trials'}
         WHERE signer = $1 AND fingerprint = $2`,
        trial,
      );
    }
  }

  private async start(trial: unknown[]): Promise<void> {
    const deadline = Deadline.in(CALL_TIMEOUT_MS);
    while (!deadline.hasPassed) {
      const started = await this.database.query(
        `INSERT INTO pin_trials (signer, fingerprint, open_until)
         VALUES ($1, $2, queue_now() + make_interval(secs => $3))
         ON CONFLICT (signer, fingerprint) DO UPDATE SET open_until = excluded.open_until
           WHERE pin_trials.open_until < queue_now()
         RETURNING signer`,
        [...trial, TRY_SECONDS],
      );
      if (started.length > 0) return;
      const refused = await this.database.query(
        'SELECT FROM pin_trials WHERE signer = $1 AND fingerprint = $2 AND open_until IS NULL',
        trial,
      );
      if (refused.length > 0) throw new TokenFault('wrong-pin', REFUSED);
      await pause(ASK_EVERY_MS);
    }
    throw new TokenFault('away', "Another worker's login has not ended.");
  }
}
