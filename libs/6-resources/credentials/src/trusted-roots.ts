import { Injectable } from '@nestjs/common';
import { Config } from '#config';
import { SandboxCa } from './sandbox-ca.js';

/** The certificates that a workspace trusts in other people's signatures. */
@Injectable()
export class TrustedRoots {
  constructor(
    private readonly config: Config,
    private readonly sandbox: SandboxCa,
  ) {}

  /** In DER, from the workspace's setting. */
  async from(trustedRoots: string[]): Promise<Buffer[]> {
    const roots = trustedRoots.map((pem) => Buffer.from(pem.replace(/-----.*/g, ''), 'base64'));
    return this.config.sandbox ? [...roots, await this.sandbox.root()] : roots;
  }
}
