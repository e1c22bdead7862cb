import { QuillgateError } from '#errors';

/** Why a sign-in through a provider did not succeed. `reason` is for programs. */
export class SsoRefused extends QuillgateError {
  constructor(
    readonly reason:
      | 'sso-expired'
      | 'sso-denied'
      | 'sso-provider'
      | 'sso-client'
      | 'sso-no-address'
      | 'sso-unverified'
      | 'sso-domain'
      | 'sso-removed'
      | 'sso-other-account'
      | 'sso-needs-approval'
      | 'sso-not-approved',
    message: string,
  ) {
    super('FORBIDDEN', message, { details: { reason } });
  }
}

export class SsoExpired extends SsoRefused {
  constructor() {
    super(
      'sso-expired',
      'This sign-in has expired, was replaced by a newer one, or began in another browser. Start again.',
    );
  }
}

/** Asks an owner for their password. */
export class NeedsApproval extends SsoRefused {
  constructor(issuer: string) {
    super(
      'sso-needs-approval',
      `No owner has approved ${issuer} yet. Approve it only if you trust whoever runs it, since they can then sign in as any owner.`,
    );
  }
}

export class NotApproved extends SsoRefused {
  constructor() {
    super(
      'sso-not-approved',
      'This provider signs in no owner until one approves it with their password, and you have none. Ask another owner to sign in through it, or the operator for an owner link.',
    );
  }
}

/** Only for someone who has shown that they belong to the organization, since it names it. */
export class SsoRequired extends QuillgateError {
  constructor(organizationId: string) {
    super('FORBIDDEN', 'Your organization requires single sign-on, so it uses no passwords.', {
      details: { reason: 'sso-required', organizationId },
    });
  }
}
