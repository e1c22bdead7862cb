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

/** Only for someone who has shown that they belong to the organization, since it names it. */
export class SsoRequired extends QuillgateError {
  constructor(organizationId: string) {
    super('FORBIDDEN', 'Your organization requires single sign-on, so it uses no passwords.', {
      details: { reason: 'sso-required', organizationId },
    });
  }
}
