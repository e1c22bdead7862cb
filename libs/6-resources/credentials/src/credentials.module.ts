import { Module } from '@nestjs/common';
import { AccountsModule } from '#accounts';
import { IdempotencyModule } from '#idempotency';
import { LeasesModule } from '#leases';
import { SignersModule } from '#signers';
import { CredentialTables } from './credential-tables.js';
import { AuthorizationTurns } from './authorization-turns.js';
import { CertificateSources } from './certificate-sources.js';
import { CredentialGuard } from './credential-guard.js';
import { CredentialImporter } from './credential-importer.js';
import { CredentialStandings } from './credential-standings.js';
import { Credentials } from './credentials.js';
import { DefaultCredential } from './default-credential.js';
import { ExpiryMetrics } from './expiry-metrics.js';
import { ExpiryWarnings } from './expiry-warnings.js';
import { KeyRing } from './key-ring.js';
import { KnownRoots } from './known-roots.js';
import { LargeCrls } from './large-crls.js';
import { LongTermChecks } from './long-term-checks.js';
import { OperatorCredentials } from './operator-credentials.js';
import { RevocationChecks } from './revocation-checks.js';
import { Revocations } from './revocations.js';
import { SandboxCa } from './sandbox-ca.js';
import { SandboxCodes } from './sandbox-codes.js';
import { TrustedRoots } from './trusted-roots.js';

const exported = [
  AuthorizationTurns,
  CertificateSources,
  CredentialGuard,
  Credentials,
  CredentialStandings,
  DefaultCredential,
  ExpiryWarnings,
  KeyRing,
  KnownRoots,
  LongTermChecks,
  OperatorCredentials,
  RevocationChecks,
  Revocations,
  SandboxCa,
  TrustedRoots,
];

@Module({
  imports: [AccountsModule, IdempotencyModule, LeasesModule, SignersModule],
  providers: [
    ...exported,
    CredentialImporter,
    CredentialTables,
    ExpiryMetrics,
    LargeCrls,
    SandboxCodes,
  ],
  exports: exported,
})
export class CredentialsModule {}
