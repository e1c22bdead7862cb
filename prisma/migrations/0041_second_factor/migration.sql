ALTER TABLE organizations ADD require_second_factor boolean NOT NULL DEFAULT false;

ALTER TABLE members
  ADD second_factor_since timestamptz(3),
  ADD encrypted_totp_secret bytea,
  ADD last_totp_step integer NOT NULL DEFAULT 0,
  ADD recovery_code_hashes text[] DEFAULT ARRAY[]::text[],
  ADD wrong_codes integer NOT NULL DEFAULT 0,
  ADD codes_refused_until timestamptz(3);

ALTER TABLE sessions ADD method text NOT NULL DEFAULT 'password';

ALTER TABLE links ADD revoked_because text;
