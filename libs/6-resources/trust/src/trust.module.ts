import { Module } from '@nestjs/common';
import { CertificateQualifier } from './certificate-qualifier.js';
import { HeldLists } from './held-lists.js';
import { ListIntake } from './list-intake.js';
import { ListMetrics } from './list-metrics.js';
import { ListRefresher } from './list-refresher.js';
import { TrustTables } from './trust-tables.js';
import { TrustedLists } from './trusted-lists.js';

const exported = [CertificateQualifier, HeldLists, ListRefresher, TrustedLists];

@Module({ providers: [...exported, ListIntake, ListMetrics, TrustTables], exports: exported })
export class TrustModule {}
