import { Module } from '@nestjs/common';
import { AccountsModule } from '#accounts';
import { CredentialImporter } from './credential-importer.js';
import { CredentialStandings } from './credential-standings.js';
import { Credentials } from './credentials.js';
import { KeyRing } from './key-ring.js';
import { SandboxCa } from './sandbox-ca.js';

const exported = [Credentials, CredentialStandings, KeyRing];

@Module({
  imports: [AccountsModule],
  providers: [...exported, CredentialImporter, SandboxCa],
  exports: exported,
})
export class CredentialsModule {}
