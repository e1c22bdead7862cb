import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Transaction } from '#database';
import { NotFound } from '#errors';
import { AccountChanges } from './account-changes.js';
import { AuditLog } from './audit-log.js';
import type { Author, Caller } from './caller.js';
import { differences } from './differences.js';
import { editTrustedRoots, readTrustedRoots } from './trusted-roots.js';
import { type CurrentSettings, type Settings, WorkspaceSettings } from './workspace-settings.js';

export interface SettingsChanges extends Partial<Settings> {
  /**
   * These two edit the list under its lock, so that two admins do not undo each other's changes.
   */
  addTrustedRoots?: string[];
  removeTrustedRoots?: string[];
}

/** Throws to refuse the changes. `settings` is what they would lead to. */
type SettingsCheck = (
  tx: Transaction,
  settings: Settings,
  changes: Partial<Settings>,
) => Promise<void>;

/** An admin's changes to the settings, checked and audited. */
@Injectable()
export class SettingsEditor {
  /** Libraries in higher tiers, which know what a setting means, register their checks here. */
  readonly checks: SettingsCheck[] = [];

  constructor(
    private readonly changes: AccountChanges,
    private readonly settings: WorkspaceSettings,
    private readonly audit: AuditLog,
  ) {}

  /**
   * An omitted default is unset. Omitted retention, roots and secret are kept, as they protect
   * data.
   */
  replace(
    caller: Caller,
    { defaultCredentialId = null, defaultTemplateId = null, ...rest }: Partial<Settings>,
  ): Promise<CurrentSettings> {
    return this.change(caller, { ...rest, defaultCredentialId, defaultTemplateId });
  }

  async change(
    caller: Caller,
    { addTrustedRoots = [], removeTrustedRoots = [], ...given }: SettingsChanges,
  ): Promise<CurrentSettings> {
    const workspaceId = caller.workspace.id;
    const whole =
      given.trustedRoots && (await readTrustedRoots('trustedRoots', given.trustedRoots));
    const added = await readTrustedRoots('addTrustedRoots', addTrustedRoots);
    const removed = await readTrustedRoots('removeTrustedRoots', removeTrustedRoots);
    return this.changes.run(caller, async (tx) => {
      const current = await this.settings.lock(tx, workspaceId);
      const trustedRoots = editTrustedRoots(whole ?? current.trustedRoots, added, removed);
      const changes = differences(current, { ...given, trustedRoots });
      if (!changes) return current;
      await assertOwnDefaults(tx, workspaceId, changes);
      for (const check of this.checks) await check(tx, { ...current, ...changes }, changes);
      await this.apply(tx, caller, workspaceId, changes);
      return this.settings.of(workspaceId, tx);
    });
  }

  /** Also for a change that follows from another, such as the deletion of a default. */
  async apply(
    tx: Transaction,
    by: Author,
    workspaceId: string,
    changes: Partial<Settings>,
  ): Promise<void> {
    await this.settings.change(tx, workspaceId, changes);
    await this.audit.record(tx, by, {
      action: 'settings.changed',
      targetId: workspaceId,
      workspaceId,
      changes: { ...changes, trustedRoots: changes.trustedRoots?.map(fingerprintOf) },
    });
  }
}

async function assertOwnDefaults(
  tx: Transaction,
  workspaceId: string,
  { defaultCredentialId: credential, defaultTemplateId: template }: Partial<Settings>,
): Promise<void> {
  if (credential && !(await tx.credential.count({ where: { id: credential, workspaceId } }))) {
    throw new NotFound('credential');
  }
  if (template && !(await tx.template.count({ where: { id: template, workspaceId } }))) {
    throw new NotFound('template');
  }
}

/** The certificate's SHA-256 fingerprint. */
function fingerprintOf(pem: string): string {
  return createHash('sha256')
    .update(pem.replace(/-----[A-Z ]+-----/g, ''), 'base64')
    .digest('hex');
}
