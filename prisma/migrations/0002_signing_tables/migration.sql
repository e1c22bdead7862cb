-- Content, signatures and their queue. prisma/schema says what each column means.
-- A deleted workspace's row goes last, so with the foreign keys to it no request that was under way
-- can leave data behind.

CREATE TYPE signature_status AS ENUM ('WAIT_SIGN', 'DONE', 'ERROR');
CREATE TYPE slot_state AS ENUM ('free', 'reserved', 'granted', 'claimed', 'sent');

CREATE TABLE blobs (
  id text PRIMARY KEY,
  sealed_key bytea NOT NULL,
  ciphertext bytea,
  object_size integer,
  reference_count integer NOT NULL DEFAULT 1
);
-- Ciphertext does not compress, and an uncompressed value can be read in slices.
ALTER TABLE blobs ALTER ciphertext SET STORAGE EXTERNAL;
CREATE INDEX ON blobs (object_size) WHERE object_size IS NOT NULL;

CREATE TABLE loose_objects (
  id text PRIMARY KEY,
  size integer NOT NULL,
  doomed boolean NOT NULL DEFAULT false,
  sweep_at timestamptz(3) NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);
CREATE INDEX ON loose_objects (sweep_at);

CREATE TABLE documents (
  id text PRIMARY KEY,
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE RESTRICT ON UPDATE CASCADE,
  name text,
  size integer NOT NULL,
  sha256 bytea NOT NULL,
  blob_id text,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX ON documents (workspace_id, created_at);

CREATE TABLE idempotency_records (
  id text PRIMARY KEY,
  fingerprint text NOT NULL,
  resource_id text NOT NULL,
  memo jsonb,
  open_until timestamptz(3) NOT NULL,
  expires_at timestamptz(3) NOT NULL
) WITH (fillfactor = 80);
CREATE INDEX ON idempotency_records (expires_at);

CREATE TABLE templates (
  id text PRIMARY KEY,
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE RESTRICT ON UPDATE CASCADE,
  name text NOT NULL,
  options jsonb NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX ON templates (workspace_id, created_at);

CREATE TABLE signatures (
  id text PRIMARY KEY,
  organization_id text NOT NULL,
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE RESTRICT ON UPDATE CASCADE,
  api_key_id text NOT NULL,
  credential_id text NOT NULL,
  batch_id text,
  signer text NOT NULL,
  priority priority NOT NULL,
  format text NOT NULL,
  level text NOT NULL,
  status signature_status NOT NULL DEFAULT 'WAIT_SIGN',
  metadata jsonb NOT NULL,
  sealed_options bytea,
  image_blob_id text,
  document_name text,
  document_size integer,
  document_sha256 bytea NOT NULL,
  document_blob_id text,
  reference text,
  reference_key text,
  request_digest text,
  lane_id integer,
  position bigint,
  lapses integer NOT NULL DEFAULT 0,
  result_blob_id text,
  result_size integer,
  result_sha256 bytea,
  traceparent text,
  error jsonb,
  created_at timestamptz(3) NOT NULL,
  expires_at timestamptz(3) NOT NULL,
  started_at timestamptz(3),
  completed_at timestamptz(3),
  erased_at timestamptz(3)
) WITH (fillfactor = 85);
CREATE UNIQUE INDEX signatures_reference_key_key ON signatures (reference_key)
  WHERE reference_key IS NOT NULL;
-- A list reads each status in order from one of these two, and merges them.
CREATE INDEX ON signatures (workspace_id, status, created_at);
CREATE INDEX ON signatures (api_key_id, workspace_id, status, created_at);
CREATE INDEX ON signatures (reference) WHERE reference IS NOT NULL;
CREATE INDEX ON signatures (batch_id) WHERE batch_id IS NOT NULL;

CREATE TABLE batches (
  id text PRIMARY KEY,
  workspace_id text NOT NULL,
  signer text NOT NULL,
  signature_ids text[],
  total integer NOT NULL,
  done integer NOT NULL DEFAULT 0,
  failed integer NOT NULL DEFAULT 0,
  created_at timestamptz(3) NOT NULL,
  completed_at timestamptz(3)
) WITH (fillfactor = 70);
CREATE INDEX ON batches (workspace_id, created_at);

CREATE TABLE signers (
  name text PRIMARY KEY,
  capacity integer NOT NULL,
  bulk_slots integer NOT NULL,
  paused boolean NOT NULL DEFAULT false,
  starts_since_bulk integer NOT NULL DEFAULT 0,
  call_seconds double precision,
  worker_seen_at timestamptz(3),
  failures integer NOT NULL DEFAULT 0,
  outages integer NOT NULL DEFAULT 0,
  probe_at timestamptz(3)
) WITH (fillfactor = 30);

CREATE TABLE slots (
  signer text,
  number integer,
  state slot_state NOT NULL DEFAULT 'free',
  signature_id text,
  priority priority,
  token text,
  deadline timestamptz(3),
  stalled boolean NOT NULL DEFAULT false,
  PRIMARY KEY (signer, number)
) WITH (fillfactor = 15);

CREATE TABLE slot_requests (
  token text PRIMARY KEY,
  signer text NOT NULL,
  expires_at timestamptz(6) NOT NULL
);

CREATE TABLE lanes (
  id serial PRIMARY KEY,
  organization_id text NOT NULL,
  priority priority NOT NULL,
  signer text NOT NULL,
  waiting integer NOT NULL DEFAULT 0,
  backlogged boolean NOT NULL DEFAULT false,
  head bigint NOT NULL DEFAULT 1,
  tail bigint NOT NULL DEFAULT 0,
  turn bigserial,
  narrowed_until timestamptz(3)
) WITH (fillfactor = 50);
CREATE UNIQUE INDEX lanes_organization_id_priority_signer_key
  ON lanes (organization_id, priority, signer);
CREATE INDEX ON lanes (signer) WHERE backlogged;

CREATE TABLE backlog (
  lane_id integer,
  position bigint,
  signature_id text NOT NULL,
  credential_id text NOT NULL,
  accepted_at timestamptz(3) NOT NULL,
  expires_at timestamptz(3) NOT NULL,
  PRIMARY KEY (lane_id, position)
) WITH (
  autovacuum_vacuum_scale_factor = 0,
  autovacuum_vacuum_threshold = 5000,
  -- Truncation takes a lock that would stall the queue.
  vacuum_truncate = false
);
CREATE INDEX ON backlog (lane_id, credential_id, position);
CREATE INDEX ON backlog (expires_at);

CREATE TABLE signed_values (
  signature_id text PRIMARY KEY,
  organization_id text NOT NULL,
  workspace_id text NOT NULL,
  priority priority NOT NULL,
  sealed_value bytea NOT NULL,
  token text,
  due_at timestamptz(3) NOT NULL,
  failures integer NOT NULL DEFAULT 0,
  last_fault text,
  expires_at timestamptz(3) NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);
CREATE INDEX ON signed_values (organization_id, priority, due_at);
CREATE INDEX ON signed_values (expires_at);

CREATE TABLE usage_counts (
  organization_id text,
  day date,
  shard integer,
  signatures integer NOT NULL,
  PRIMARY KEY (organization_id, day, shard)
) WITH (fillfactor = 70);

CREATE TABLE outcome_counts (
  signer text,
  outcome text,
  shard serial,
  total bigint NOT NULL,
  PRIMARY KEY (signer, outcome, shard)
) WITH (fillfactor = 20);

CREATE TABLE verifications (
  id text PRIMARY KEY,
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE RESTRICT ON UPDATE CASCADE,
  verdict text NOT NULL,
  document_name text,
  document_size integer NOT NULL,
  document_sha256 bytea NOT NULL,
  sealed_report bytea,
  created_at timestamptz(3) NOT NULL
);
CREATE INDEX ON verifications (workspace_id, created_at);

CREATE TABLE verification_counts (
  organization_id text,
  day date,
  verifications integer NOT NULL,
  PRIMARY KEY (organization_id, day)
) WITH (fillfactor = 70);
