import { createHash, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { QuillgateError } from '#errors';
import { Redis } from '#redis';
import { MINUTE_SECONDS } from './policies.js';
import { statusOf } from './limit-status.js';

/**
 * Attempts per minute. Successful ones count too: anyone can register an address in their own
 * organization, and each sign-in there is also a guess at its password in the others.
 */
const ATTEMPTS = {
  'sign-in-client': 60,
  // Lower than the account's limit, so that one client cannot use that up.
  'sign-in-account-client': 10,
  'sign-in-account': 30,
  'sign-in-browser': 10,
  'link-client': 120,
  // A sign-in takes three, and a whole office may share one address.
  'sso-client': 300,
  'sso-approval': 10,
  'password-change': 5,
  'second-factor-change': 10,
  'password-reset-client': 10,
  'password-reset-account': 3,
};

type Window = [name: keyof typeof ATTEMPTS, subject: string];

@Injectable()
export class SignInThrottle {
  constructor(private readonly redis: Redis) {}

  /**
   * A browser that has signed in before has its own allowance, for when strangers have used up the
   * shared one. That allowance is only for the browser's member, whose id is then returned.
   */
  async signIn(email: string, client: string, knownMemberId?: string): Promise<string | undefined> {
    const refusal =
      (await this.count(client, ['sign-in-client', ''])) ??
      (await this.count(email, ['sign-in-account-client', client], ['sign-in-account', '']));
    if (!refusal) return undefined;
    if (!knownMemberId || (await this.count(knownMemberId, ['sign-in-browser', '']))) throw refusal;
    return knownMemberId;
  }

  async link(client: string): Promise<void> {
    const refusal = await this.count(client, ['link-client', '']);
    if (refusal) throw refusal;
  }

  async sso(client: string): Promise<void> {
    const refusal = await this.count(client, ['sso-client', '']);
    if (refusal) throw refusal;
  }

  async ssoApproval(organizationId: string): Promise<void> {
    const refusal = await this.count(organizationId, ['sso-approval', '']);
    if (refusal) throw refusal;
  }

  async passwordChange(memberId: string): Promise<void> {
    const refusal = await this.count(memberId, ['password-change', '']);
    if (refusal) throw refusal;
  }

  async secondFactorChange(memberId: string): Promise<void> {
    const refusal = await this.count(memberId, ['second-factor-change', '']);
    if (refusal) throw refusal;
  }

  async passwordReset(email: string, client: string): Promise<void> {
    const refusal =
      (await this.count(client, ['password-reset-client', ''])) ??
      (await this.count(email, ['password-reset-account', '']));
    if (refusal) throw refusal;
  }

  /** Counts in both of an owner's windows, or in neither. */
  private async count(
    owner: string,
    ...windows: [Window] | [Window, Window]
  ): Promise<QuillgateError | undefined> {
    const prefix = `qgw:attempts:{${createHash('sha256').update(owner).digest('base64url')}}`;
    const [first, second = first] = windows.map((window) => `${prefix}:${window.join(':')}`);
    const policies = windows.map(([name]) => ({
      name,
      limit: ATTEMPTS[name],
      seconds: MINUTE_SECONDS,
    }));
    const figures = policies.flatMap(({ limit, seconds }, index) => [index + 1, limit, seconds]);
    const reply = await this.redis.run((client) =>
      client.countRequest(first!, second!, prefix, randomUUID(), 0, ...figures),
    );
    const { refusal } = statusOf(policies, reply);
    if (!refusal) return undefined;
    const { violatedPolicies, retryAfter } = refusal;
    const message = `Too many attempts. Please retry after ${retryAfter} seconds.`;
    return new QuillgateError('RATE_LIMITED', message, {
      details: { violatedPolicies },
      retryAfter,
    });
  }
}
