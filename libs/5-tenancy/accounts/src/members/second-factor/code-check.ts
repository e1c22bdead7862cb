import { Injectable } from '@nestjs/common';
import { Database, type Rows, type Transaction } from '#database';
import { Forbidden, InvalidField, QuillgateError } from '#errors';
import { Fingerprints, Vault } from '#vault';
import type { AuditVerb } from '../../audit/actions.js';
import { AuditLog } from '../../audit-log.js';
import { asMember } from '../../caller.js';
import { isRecoveryCode, pauseSecondsAfter, plainCode, stepOf } from './codes.js';

export const NO_WRONG_CODES = { wrongCodes: 0, codesRefusedUntil: null };

export class CodeRequired extends Forbidden {
  constructor() {
    super('code-required', 'Give the code from your authenticator app, or a recovery code.');
  }
}

class WrongCode extends InvalidField {
  constructor() {
    super('code', 'is wrong, or has been used');
  }
}

/** The second step of a sign-in. */
@Injectable()
export class CodeCheck {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly fingerprints: Fingerprints,
    private readonly audit: AuditLog,
  ) {}

  /** Uses the code up. A member without a second factor needs none. */
  async pass({ id, secondFactorSince }: Rows.Member, code?: string): Promise<void> {
    if (!secondFactorSince) return;
    if (!code) throw new CodeRequired();
    // The refusal is thrown after the commit, so that a wrong guess stays counted.
    const refusal = await this.database.transaction(async (tx) => {
      await tx.query('SELECT FROM members WHERE id = $1 FOR NO KEY UPDATE', [id]);
      const member = await tx.member.findFirst({ where: { id, secondFactorSince } });
      if (!member) return new WrongCode();
      return isRecoveryCode(code)
        ? this.useRecoveryCode(tx, member, code)
        : this.useAppCode(tx, member, code);
    });
    if (refusal) throw refusal;
  }

  hashOfRecoveryCode(memberId: string, code: string): string {
    return this.fingerprints.of('recovery-code', memberId, plainCode(code));
  }

  secretOf({ id, encryptedTotpSecret }: Rows.Member): string | undefined {
    return encryptedTotpSecret ? this.vault.decrypt(encryptedTotpSecret, id).toString() : undefined;
  }

  private async useAppCode(
    tx: Transaction,
    member: Rows.Member,
    code: string,
  ): Promise<Error | undefined> {
    const waitMs = (member.codesRefusedUntil?.getTime() ?? 0) - Date.now();
    if (waitMs > 0) return tooManyWrongCodes(Math.ceil(waitMs / 1000));
    const lastTotpStep = stepOf(code, this.secretOf(member)!, member.lastTotpStep);
    if (lastTotpStep === undefined) {
      await this.countWrongCode(tx, member);
      return new WrongCode();
    }
    await tx.member.update({ where: { id: member.id }, data: { lastTotpStep, ...NO_WRONG_CODES } });
    return undefined;
  }

  private async countWrongCode(tx: Transaction, member: Rows.Member): Promise<void> {
    const wrongCodes = member.wrongCodes + 1;
    const seconds = pauseSecondsAfter(wrongCodes);
    const codesRefusedUntil = seconds ? new Date(Date.now() + seconds * 1000) : null;
    await tx.member.update({ where: { id: member.id }, data: { wrongCodes, codesRefusedUntil } });
    if (seconds) await this.record(tx, member, 'second_factor_paused', { wrongCodes, seconds });
  }

  /** Too long to guess, so it also works during a pause that someone else has caused. */
  private async useRecoveryCode(
    tx: Transaction,
    member: Rows.Member,
    code: string,
  ): Promise<Error | undefined> {
    const hash = this.hashOfRecoveryCode(member.id, code);
    if (!member.recoveryCodeHashes.includes(hash)) return new WrongCode();
    const recoveryCodeHashes = member.recoveryCodeHashes.filter((each) => each !== hash);
    const data = { recoveryCodeHashes, ...NO_WRONG_CODES };
    await tx.member.update({ where: { id: member.id }, data });
    await this.record(tx, member, 'recovery_code_used', { left: recoveryCodeHashes.length });
    return undefined;
  }

  private record(
    tx: Transaction,
    member: Rows.Member,
    verb: AuditVerb<'member'>,
    changes: object,
  ): Promise<void> {
    const entry = { action: `member.${verb}`, targetId: member.id, changes } as const;
    return this.audit.record(tx, asMember(member), entry);
  }
}

function tooManyWrongCodes(retryAfter: number): QuillgateError {
  const minutes = Math.ceil(retryAfter / 60);
  const wait = minutes === 1 ? 'a minute' : `${minutes} minutes`;
  const message = `Too many wrong codes. Try again in ${wait}, or use a recovery code.`;
  const details = { violatedPolicies: ['second-factor'] };
  return new QuillgateError('RATE_LIMITED', message, { details, retryAfter });
}
