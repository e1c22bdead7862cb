-- Signatures whose key operation is done, and that still lack their timestamp or validation data.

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

-- Stores the value and frees the slot. The slot's token goes on as the value's lease. False, and
-- nothing changes, if the worker no longer holds the slot.
CREATE FUNCTION store_signed(p_signer text, p_token text, p_sealed_value bytea, p_lease_seconds integer)
RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_slot slots;
  v_lease_end timestamptz := queue_now() + make_interval(secs => p_lease_seconds);
BEGIN
  SELECT * INTO v_slot FROM slots WHERE signer = p_signer AND token = p_token FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN false; END IF;
  -- One that started at the last moment still gets its attempt.
  INSERT INTO signed_values
    (signature_id, organization_id, workspace_id, priority, sealed_value, token, due_at, expires_at)
  SELECT id, organization_id, workspace_id, priority, p_sealed_value, p_token, v_lease_end,
    greatest(expires_at, v_lease_end)
  FROM signatures WHERE id = v_slot.signature_id;
  PERFORM free_slot(p_signer, v_slot.number);
  RETURN true;
END $$;

-- Leases a value that is due, interactive before bulk, of the first organization after p_after
-- that has one and is not in p_full. It hops between organizations, past any number of values.
CREATE FUNCTION take_signed(p_after text, p_full text[], p_token text, p_lease_seconds integer)
RETURNS SETOF signed_values
LANGUAGE plpgsql ROWS 1 AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_organization_id text := p_after;
  v_priority priority;
  v_id text;
BEGIN
  PERFORM commit_without_waiting();
  LOOP
    SELECT organization_id INTO v_organization_id FROM signed_values
    WHERE organization_id > v_organization_id ORDER BY organization_id LIMIT 1;
    EXIT WHEN NOT FOUND;
    CONTINUE WHEN v_organization_id = ANY (p_full);
    FOREACH v_priority IN ARRAY '{interactive,bulk}'::priority[] LOOP
      SELECT signature_id INTO v_id FROM signed_values
      WHERE organization_id = v_organization_id AND priority = v_priority AND due_at <= v_now
      ORDER BY due_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED;
      CONTINUE WHEN NOT FOUND;
      RETURN QUERY UPDATE signed_values
        SET token = p_token, due_at = v_now + make_interval(secs => p_lease_seconds)
        WHERE signature_id = v_id RETURNING *;
      RETURN;
    END LOOP;
  END LOOP;
END $$;

-- Ends a signed signature. With a token, only if that still holds the lease.
CREATE FUNCTION end_signed(
  p_id text, p_token text, p_error jsonb, p_result jsonb, p_sealed_key bytea, p_ciphertext bytea
) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM signed_values WHERE signature_id = p_id AND (p_token IS NULL OR token = p_token);
  IF NOT FOUND THEN RETURN false; END IF;
  IF p_error IS NULL THEN
    PERFORM store_blob(p_result ->> 'blobId', p_sealed_key, p_ciphertext);
  END IF;
  PERFORM end_signature(p_id, p_error, p_result);
  RETURN true;
END $$;

-- An appearance's image: one blob for all the signatures of a request, until they have ended.

ALTER TABLE signatures ADD COLUMN image_blob_id text;

-- Follows admit in its statement. Of p_ids, those that are reused have an image of their own.
CREATE FUNCTION attach_image(p_ids text[], p_request jsonb, p_ciphertext bytea) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_blob_id text := p_request #>> '{image,blobId}';
  v_count integer;
BEGIN
  UPDATE signatures SET image_blob_id = v_blob_id WHERE id = ANY (ARRAY(
    SELECT d ->> 'id' FROM jsonb_array_elements(p_request -> 'documents') d
    WHERE d ->> 'format' = 'pades' AND d ->> 'id' = ANY (p_ids)
  ));
  GET DIAGNOSTICS v_count = ROW_COUNT;
  IF v_count = 0 THEN RETURN; END IF;
  INSERT INTO blobs (id, sealed_key, ciphertext, reference_count)
  VALUES (v_blob_id, decode(p_request #>> '{image,sealedKey}', 'base64'), p_ciphertext, v_count);
END $$;

CREATE FUNCTION release_image() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM release_blob(OLD.image_blob_id);
  NEW.image_blob_id := NULL;
  RETURN NEW;
END $$;

CREATE TRIGGER release_image BEFORE UPDATE OF completed_at ON signatures
FOR EACH ROW WHEN (OLD.image_blob_id IS NOT NULL) EXECUTE FUNCTION release_image();

-- A lane whose documents queue for a thread is narrowed to a quarter of its signer's slots.

ALTER TABLE lanes ADD COLUMN narrowed_until timestamptz(3);

-- How many more slots the lane may hold while it is narrowed.
CREATE FUNCTION narrow_room(p_lane lanes) RETURNS integer
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (SELECT greatest(1, capacity / 4) FROM signers WHERE name = p_lane.signer)
    - (SELECT count(*) FROM slots s WHERE signer = p_lane.signer
         AND (SELECT lane_id FROM signatures WHERE id = s.signature_id) = p_lane.id);
END $$;

-- Narrows the holder's lane, and puts its signature back in its place if the lane holds too many
-- slots. True if the holder has its slot no more.
CREATE FUNCTION make_way(p_signer text, p_token text) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_slot slots;
  v_lane lanes;
BEGIN
  PERFORM commit_without_waiting();
  PERFORM lock_signer(p_signer);
  SELECT * INTO v_slot FROM slots WHERE signer = p_signer AND token = p_token FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN true; END IF;
  UPDATE lanes SET narrowed_until = queue_now() + interval '5 seconds'
  WHERE id = (SELECT lane_id FROM signatures WHERE id = v_slot.signature_id)
  RETURNING * INTO v_lane;
  -- A signature with a one-time code has no lane to go back to.
  IF NOT FOUND OR narrow_room(v_lane) >= 0 THEN RETURN false; END IF;
  PERFORM vacate(v_slot, NULL);
  RETURN true;
END $$;

CREATE OR REPLACE FUNCTION next_in_turn(
  p_signer text, p_priority priority, p_accepted_before timestamptz
) RETURNS backlog
LANGUAGE plpgsql AS $$
DECLARE
  v_lane lanes;
  v_entry backlog;
BEGIN
  FOR v_lane IN
    SELECT * FROM lanes WHERE signer = p_signer AND backlogged AND priority = p_priority
    ORDER BY turn, id
  LOOP
    CONTINUE WHEN EXISTS (SELECT FROM organizations WHERE id = v_lane.organization_id AND suspended);
    IF v_lane.narrowed_until > queue_now() THEN
      CONTINUE WHEN narrow_room(v_lane) <= 0;
    END IF;
    v_entry := first_ready(v_lane);
    IF v_entry.accepted_at < p_accepted_before THEN RETURN v_entry; END IF;
  END LOOP;
  RETURN NULL;
END $$;

CALL pin_plans('store_signed', 'take_signed', 'end_signed', 'attach_image', 'make_way');
