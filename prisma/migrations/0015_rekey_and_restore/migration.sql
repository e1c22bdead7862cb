-- Changing the master key, and going on after a restore. Both must know which processes run.

-- A connection states a fact about its process by holding a shared advisory lock. So the fact is
-- known for exactly as long as the connection can write, and is in no backup.
CREATE FUNCTION state_fact(p_fact text) RETURNS void
LANGUAGE sql AS $$
  SELECT pg_advisory_lock_shared(hashtext('facts') & 2147483647, hashtext(p_fact) & 2147483647)
$$;

CREATE FUNCTION connections_stating(p_fact text) RETURNS SETOF integer
LANGUAGE sql AS $$
  SELECT pid FROM pg_locks
  WHERE locktype = 'advisory' AND objsubid = 2
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND classid = (hashtext('facts') & 2147483647)::oid
    AND objid = (hashtext(p_fact) & 2147483647)::oid
$$;

-- Every connection's first statement. Answers why it is refused, or null. The current key comes first.
CREATE FUNCTION join_service(p_role text, p_key_ids text[]) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('join_service'), 0);
  IF EXISTS (SELECT FROM master_keys WHERE state <> 'retired' AND id <> ALL (p_key_ids)) THEN
    RETURN 'keyMissing';
  ELSIF EXISTS (SELECT FROM master_keys WHERE state <> 'sealing' AND id = p_key_ids[1]) THEN
    RETURN 'keyRetired';
  ELSIF p_role = 'worker' AND EXISTS (SELECT FROM connections_stating('is restored')) THEN
    RETURN 'restoreUnderWay';
  END IF;

  IF NOT EXISTS (SELECT FROM master_keys WHERE id = p_key_ids[1]) THEN
    -- The last reading leaves out a connection that ended between the first two.
    IF EXISTS (
      SELECT FROM (
        SELECT connections_stating('has keys')
        EXCEPT SELECT connections_stating('opens ' || p_key_ids[1])
      ) AS lacking (pid) WHERE pid IN (SELECT connections_stating('has keys'))
    ) THEN
      RETURN 'keyNotShared';
    END IF;
    INSERT INTO master_keys (id) VALUES (p_key_ids[1]);
  END IF;

  PERFORM state_fact('opens ' || id) FROM unnest(p_key_ids) AS id;
  PERFORM state_fact('seals ' || p_key_ids[1]), state_fact('has keys'), state_fact('is ' || p_role);
  RETURN NULL;
END $$;

-- Bars sealing under every other key, for good. False, and nothing changes, while a process still does.
CREATE FUNCTION bar_other_keys(p_key_id text) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('join_service'), 0);
  IF EXISTS (SELECT FROM master_keys, connections_stating('seals ' || id) WHERE id <> p_key_id) THEN
    RETURN false;
  END IF;
  UPDATE master_keys SET state = 'retiring' WHERE id <> p_key_id AND state = 'sealing';
  RETURN true;
END $$;

-- Keeps workers out until this connection ends. False while one runs.
CREATE FUNCTION bar_workers() RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('join_service'), 0);
  IF EXISTS (SELECT FROM connections_stating('is worker')) THEN RETURN false; END IF;
  PERFORM state_fact('is restored');
  RETURN true;
END $$;

-- Ends a signer's signatures wherever they stand, and answers those that had not ended already.
CREATE FUNCTION end_unfinished(p_signer text, p_ids text[], p_error jsonb) RETURNS SETOF text
LANGUAGE plpgsql AS $$
DECLARE
  v_ids text[];
BEGIN
  PERFORM lock_signer(p_signer);
  -- First, since a value's expiry holds its row and not the signer's.
  DELETE FROM signed_values WHERE signature_id = ANY (p_ids);
  v_ids := ARRAY(SELECT id FROM signatures WHERE id = ANY (p_ids) AND completed_at IS NULL);
  PERFORM withdraw(v_ids), release_slots(p_signer,
    ARRAY(SELECT number FROM slots WHERE signer = p_signer AND signature_id = ANY (v_ids)));
  PERFORM fail_signatures(v_ids, p_error);
  RETURN QUERY SELECT unnest(v_ids);
END $$;
