import { type DynamicModule, Module } from '@nestjs/common';
import { Config } from './config/config.js';
import { DatabaseHealth } from './database/database-health.js';
import { Database } from './database/database.js';
import { HealthController } from './http/health.controller.js';
import { Lifecycle } from './lifecycle/lifecycle.js';
import { Outbound } from './outbound/outbound.js';
import { Redis } from './redis/redis.js';
import { Log } from './telemetry/log.js';
import { Metrics } from './telemetry/metrics.js';
import { Traces } from './telemetry/traces.js';
import { Threads } from './threads/threads.js';
import { Fingerprints } from './vault/fingerprints.js';
import { InstallationSecrets } from './vault/installation-secrets.js';
import { openVault } from './vault/open-vault.js';
import { Vault } from './vault/vault.js';

@Module({})
export class PlatformModule {
  static forRoot(config: Config, log: Log): DynamicModule {
    const providers = [
      { provide: Config, useValue: config },
      { provide: Log, useValue: log },
      { provide: Database, useFactory: () => Database.connect(config) },
      { provide: Redis, useFactory: () => Redis.connect(config, log) },
      {
        provide: Outbound,
        useFactory: () => new Outbound(config.outboundAllow, { offline: config.offline }),
      },
      { provide: Traces, useFactory: () => Traces.open(config, log) },
      { provide: Threads, useFactory: () => new Threads() },
      { provide: Vault, useFactory: openVault, inject: [Config, Database] },
      {
        provide: Fingerprints,
        useFactory: (secrets: InstallationSecrets) => Fingerprints.load(secrets),
        inject: [InstallationSecrets],
      },
      InstallationSecrets,
      DatabaseHealth,
      Lifecycle,
      Metrics,
    ];
    return {
      module: PlatformModule,
      global: true,
      controllers: [HealthController],
      providers,
      exports: providers,
    };
  }
}
