import { access } from 'node:fs/promises';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Config, type Pkcs11SignerConfig } from '#config';
import { StartupError } from '#errors';
import { Log } from '#log';
import { loadBinding } from './cryptoki.js';
import { PinTrials } from './pin-trials.js';
import { readPin } from './token-pin.js';
import { Token } from './token.js';

/** The operator's `pkcs11` signers, by name. */
@Injectable()
export class Tokens implements OnApplicationShutdown {
  private readonly tokens = new Map<string, Token>();

  constructor(config: Config, pinTrials: PinTrials, log: Log) {
    for (const signer of config.signers) {
      if (signer.kind === 'pkcs11') this.tokens.set(signer.name, new Token(signer, pinTrials, log));
    }
  }

  get(signerName: string): Token | undefined {
    return this.tokens.get(signerName);
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([...this.tokens.values()].map((token) => token.close()));
  }
}

/** Stops a worker that could never sign with a token. One that is only away may come back. */
export async function checkTokenSetup({ role, signers }: Config): Promise<void> {
  for (const signer of signers) {
    if (role !== 'worker' || signer.kind !== 'pkcs11') continue;
    await checkSigner(signer).catch(({ message }: Error) => {
      throw new StartupError(`QGW_SIGNERS: the signer ${signer.name} cannot work. ${message}`);
    });
  }
}

async function checkSigner(signer: Pkcs11SignerConfig): Promise<void> {
  try {
    loadBinding();
  } catch {
    throw new Error(
      'It needs the optional package pkcs11js, which is missing or was not built. ' +
        'Install Python, make and a C++ compiler, then run `npm ci`.',
    );
  }
  await access(signer.module).catch(({ code }: NodeJS.ErrnoException) => {
    throw new Error(`Its module ${signer.module} cannot be read (${code}).`);
  });
  await readPin(signer);
}
