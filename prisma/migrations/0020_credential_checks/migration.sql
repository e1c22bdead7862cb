ALTER TABLE credentials
  ADD unanswered_pins integer NOT NULL DEFAULT 0,
  ADD pin_accepted_at timestamptz(3),
  -- The default makes every stored credential due at once.
  ADD next_check_at timestamptz(3) DEFAULT CURRENT_TIMESTAMP,
  ADD revoked_at timestamptz(3),
  ADD revoked_certificate bytea,
  ADD status_changed_at timestamptz(3);
UPDATE credentials SET next_check_at = NULL WHERE kind = 'sandbox';
CREATE INDEX ON credentials (next_check_at);

ALTER TABLE pin_trials ADD unanswered integer DEFAULT 0;
