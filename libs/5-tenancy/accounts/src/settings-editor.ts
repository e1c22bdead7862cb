import { Injectable } from '@nestjs/common';
import { Config } from '#config';
import { type Precondition, type Transaction, versioned } from '#database';
import { InvalidField, NotFound } from '#errors';
import { AccountChanges } from './account-changes.js';
import { AuditLog } from './audit-log.js';
import { type Branding, type BrandingChanges, Brandings, NO_BRANDING } from './brandings.js';
import type { Author, Caller } from './caller.js';
import { differences } from './differences.js';
import { auditedRootChanges, editTrustedRoots, readTrustedRoots } from './trusted-roots.js';
import { type CurrentSettings, type Settings, WorkspaceSettings } from './workspace-settings.js';

export interface AllSettings extends CurrentSettings {
  branding: Branding;
}

export interface SettingsChanges extends Partial<Settings> {
  /** Changes the parts that it names. `null` removes them all. */
  branding?: BrandingChanges | null;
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
    private readonly brandings: Brandings,
    private readonly audit: AuditLog,
    private readonly config: Config,
  ) {}

  async read(workspaceId: string, tx?: Transaction): Promise<AllSettings> {
    const settings = await this.settings.of(workspaceId, tx);
    const branding = await this.brandings.of(workspaceId, tx);
    return versioned(
      { ...settings, branding },
      ({ retentionEffectiveAt: _moves, signingRequestRetentionEffectiveAt: _too, ...state }) => [
        workspaceId,
        state,
      ],
    );
  }

  /**
   * An omitted default is unset. The other settings are kept, as they protect data, or a client
   * may not know them. A branding that is given replaces the whole.
   */
  replace(
    caller: Caller,
    { defaultCredentialId = null, defaultTemplateId = null, ...rest }: SettingsChanges,
    precondition: Precondition,
  ): Promise<AllSettings> {
    const branding = rest.branding && {
      ...NO_BRANDING,
      ...differences(NO_BRANDING, rest.branding),
    };
    return this.change(
      caller,
      { ...rest, branding, defaultCredentialId, defaultTemplateId },
      precondition,
    );
  }

  async change(
    caller: Caller,
    { addTrustedRoots = [], removeTrustedRoots = [], branding = {}, ...given }: SettingsChanges,
    precondition: Precondition,
  ): Promise<AllSettings> {
    const workspaceId = caller.workspace.id;
    const whole =
      given.trustedRoots && (await readTrustedRoots('trustedRoots', given.trustedRoots));
    const added = await readTrustedRoots('addTrustedRoots', addTrustedRoots);
    const removed = await readTrustedRoots('removeTrustedRoots', removeTrustedRoots);
    const prepared = await this.brandings.prepare(caller, branding ?? NO_BRANDING);
    return this.changes.run(caller, async (tx) => {
      const current = await this.settings.lock(tx, workspaceId);
      precondition.check(await this.read(workspaceId, tx));
      await this.rebrand(tx, caller, prepared);
      const trustedRoots = editTrustedRoots(whole ?? current.trustedRoots, added, removed);
      const trustedLists = given.trustedLists && [...new Set(given.trustedLists)];
      const changes = differences(current, { ...given, trustedRoots, trustedLists });
      if (changes?.trustedLists) this.assertKnownLists(changes.trustedLists, current.trustedLists);
      if (!changes) return this.read(workspaceId, tx);
      await assertOwnDefaults(tx, workspaceId, changes);
      for (const check of this.checks) await check(tx, { ...current, ...changes }, changes);
      const roots =
        changes.trustedRoots && (await auditedRootChanges(current.trustedRoots, trustedRoots));
      await this.apply(tx, caller, workspaceId, changes, roots);
      return this.read(workspaceId, tx);
    });
  }

  /** A name that the operator has removed may stay, so that it blocks no other change. */
  private assertKnownLists(names: string[], before: string[]): void {
    const known = this.config.trustedLists.map(({ name }) => name);
    const unknown = names.find((name) => !known.includes(name) && !before.includes(name));
    if (unknown === undefined) return;
    const choice =
      known.length > 0
        ? `Choose from: ${known.join(', ')}`
        : 'The operator has set up none in QGW_TRUSTED_LISTS';
    throw new InvalidField('trustedLists', `names "${unknown}", which is no list here. ${choice}`);
  }

  private async rebrand(tx: Transaction, caller: Caller, given: Partial<Branding>): Promise<void> {
    const workspaceId = caller.workspace.id;
    const changes = differences(await this.brandings.of(workspaceId, tx), given);
    if (!changes) return;
    await this.brandings.change(tx, workspaceId, changes);
    await this.audit.record(tx, caller, {
      action: 'settings.changed',
      targetId: workspaceId,
      changes: { branding: { ...changes, logo: changes.logo && '[image]' } },
    });
  }

  /** Also for a change that follows from another, such as the deletion of a default. */
  async apply(
    tx: Transaction,
    by: Author,
    workspaceId: string,
    changes: Partial<Settings>,
    roots?: object,
  ): Promise<void> {
    await this.settings.change(tx, workspaceId, changes);
    await this.audit.record(tx, by, {
      action: 'settings.changed',
      targetId: workspaceId,
      workspaceId,
      changes: { ...changes, trustedRoots: undefined, ...roots },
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
