import { Injectable } from '@nestjs/common';
import { WorkspaceSettings } from '#accounts';
import { Config } from '#config';
import { SandboxCa } from './sandbox-ca.js';

/** The certificates that a workspace trusts in other people's signatures. */
@Injectable()
export class TrustedRoots {
  constructor(
    private readonly config: Config,
    private readonly settings: WorkspaceSettings,
    private readonly sandbox: SandboxCa,
  ) {}

  /** In DER. */
  async of(workspaceId: string): Promise<Buffer[]> {
    const { trustedRoots } = await this.settings.of(workspaceId);
    const roots = trustedRoots.map((pem) => Buffer.from(pem.replace(/-----.*/g, ''), 'base64'));
    return this.config.sandbox ? [...roots, await this.sandbox.root()] : roots;
  }
}
