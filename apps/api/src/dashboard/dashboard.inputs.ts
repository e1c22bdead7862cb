import { isEmail } from 'class-validator';
import { type Acceptance, type Enrolment, type SignIn, TOTP_SECRET } from '#accounts';
import { MAX_EMAIL_LENGTH } from '#data';
import { MemberRole } from '#database';
import { Check, Field, type FieldOptions } from '../input/field.js';
import { Choice, Flag, Text, textFault } from '../input/fields.js';

export const PASSWORD = { min: 12, max: 256 };
export const MAX_CODE_LENGTH = 64;

/** A member's address is first a name to sign in with, so it need not be one that takes mail. */
function isMemberAddress(value: unknown): boolean {
  return !textFault(value, 1, MAX_EMAIL_LENGTH) && isEmail(value, { require_tld: false });
}

export function Email(options: FieldOptions = {}, fits = isMemberAddress): PropertyDecorator {
  const fault = `must be an email address of at most ${MAX_EMAIL_LENGTH} characters`;
  return Field(options, {
    // The length is checked first, because normalizing a run of accents takes quadratic time.
    convert: (value) =>
      typeof value === 'string' && value.length <= 4 * MAX_EMAIL_LENGTH
        ? value.trim().toLowerCase().normalize()
        : value,
    schema: { type: String, format: 'email' },
    checks: [Check((value) => (fits(value) ? undefined : fault))],
  });
}

function NewPassword(options: FieldOptions = {}): PropertyDecorator {
  const faultOf = (value: unknown): string | undefined =>
    textFault(value, 0, PASSWORD.max) ??
    ([...(value as string)].length < PASSWORD.min
      ? `must be at least ${PASSWORD.min} characters`
      : undefined);
  return Field(options, { schema: { type: String }, checks: [Check(faultOf)] });
}

export class SignInInput implements SignIn {
  @Email()
  email!: string;

  @Text({ max: PASSWORD.max })
  password!: string;

  @Text({ optional: true })
  organizationId?: string;

  @Text({ optional: true, max: MAX_CODE_LENGTH })
  code?: string;
}

export class PasswordChangeInput {
  @Text({ min: 0, max: PASSWORD.max })
  currentPassword!: string;

  @NewPassword()
  newPassword!: string;
}

export class ConfirmationInput {
  @Text({ min: 0, max: PASSWORD.max })
  password!: string;
}

export class EnrolmentInput extends ConfirmationInput implements Enrolment {
  @Field(
    {},
    {
      schema: { type: String },
      checks: [
        Check((value) =>
          typeof value === 'string' && TOTP_SECRET.test(value)
            ? undefined
            : 'must be 32 characters of base 32',
        ),
      ],
    },
  )
  secret!: string;

  @Text({ max: MAX_CODE_LENGTH })
  code!: string;
}

export class DemandInput extends ConfirmationInput {
  @Flag()
  isRequired!: boolean;
}

export class PasswordResetInput {
  @Email()
  email!: string;
}

export class LinkInput {
  @Text()
  token!: string;
}

export class AcceptanceInput extends LinkInput implements Acceptance {
  @Text({ optional: true, max: 200 })
  name?: string;

  @NewPassword({ optional: true })
  password?: string;

  @Text({ optional: true, max: MAX_CODE_LENGTH })
  code?: string;
}

export class RoleInput {
  @Choice(Object.values(MemberRole))
  role!: MemberRole;
}

export class InvitationInput extends RoleInput {
  @Email()
  email!: string;
}
