ALTER TYPE credential_kind ADD VALUE 'pkcs11';

CREATE TABLE pin_trials (
  signer text NOT NULL,
  fingerprint text NOT NULL,
  open_until timestamptz(3),
  PRIMARY KEY (signer, fingerprint)
);
