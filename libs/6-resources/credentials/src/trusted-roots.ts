import { Injectable } from '@nestjs/common';
import { Config } from '#config';
import { SandboxCa } from './sandbox-ca.js';

/** The certificates that a workspace trusts in other people's signatures. */
@Injectable()
export class TrustedRoots {
  private readonly decoded = new WeakMap<string[], Buffer[]>();

  constructor(
    private readonly config: Config,
    private readonly sandbox: SandboxCa,
  ) {}

  /** In DER, from the workspace's setting. The same array gives the same result. */
  async from(trustedRoots: string[]): Promise<Buffer[]> {
    const own = this.config.sandbox ? [await this.sandbox.root()] : [];
    if (!this.decoded.has(trustedRoots)) {
      const roots = trustedRoots.map((pem) => Buffer.from(pem.replace(/-----.*/g, ''), 'base64'));
      this.decoded.set(trustedRoots, [...roots, ...own]);
    }
    return this.decoded.get(trustedRoots)!;
  }
}
