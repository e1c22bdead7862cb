-- Retention. An erased row leaves these indexes, so it costs later steps nothing.
-- Ordering by id as well keeps a pinned plan off the indexes that hold every row.

CREATE INDEX signatures_retained_idx ON signatures (workspace_id, completed_at)
  WHERE completed_at IS NOT NULL AND erased_at IS NULL;
CREATE INDEX documents_retained_idx ON documents (workspace_id, created_at, id)
  WHERE blob_id IS NOT NULL;
CREATE INDEX verifications_retained_idx ON verifications (workspace_id, created_at, id)
  WHERE sealed_report IS NOT NULL;

-- What is older than this is past the workspace's retention.
CREATE FUNCTION retained_since(p_workspace_id text) RETURNS timestamptz
LANGUAGE plpgsql AS $$
BEGIN
  RETURN queue_now()
    - (SELECT retention_days FROM workspaces WHERE id = p_workspace_id) * interval '24 hours';
END $$;

-- The next workspaces after p_after, and whether each holds something past its retention.
CREATE FUNCTION survey_retention(p_after text, p_limit integer)
RETURNS TABLE (id text, overdue boolean)
LANGUAGE plpgsql AS $$
BEGIN
  FOR id IN SELECT w.id FROM workspaces w WHERE w.id > p_after ORDER BY w.id LIMIT p_limit LOOP
    overdue := (least(
      (SELECT completed_at FROM signatures
       WHERE workspace_id = survey_retention.id AND completed_at IS NOT NULL AND erased_at IS NULL
       ORDER BY completed_at LIMIT 1),
      (SELECT created_at FROM documents d
       WHERE workspace_id = survey_retention.id AND blob_id IS NOT NULL
       ORDER BY created_at, d.id LIMIT 1),
      (SELECT created_at FROM verifications v
       WHERE workspace_id = survey_retention.id AND sealed_report IS NOT NULL
       ORDER BY created_at, v.id LIMIT 1)
    ) < retained_since(id)) IS TRUE;
    RETURN NEXT;
  END LOOP;
END $$;

-- Each of the next three erases a workspace's oldest rows past its retention, and answers how many.
-- Blobs are released in id order, the order in which admit takes them, so neither can deadlock.

CREATE FUNCTION erase_old_signatures(p_workspace_id text, p_limit integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_since timestamptz := retained_since(p_workspace_id);
  v_ids text[];
BEGIN
  SELECT array_agg(id ORDER BY document_blob_id) INTO v_ids FROM (
    SELECT id, document_blob_id FROM signatures
    WHERE workspace_id = p_workspace_id AND completed_at < v_since AND erased_at IS NULL
    ORDER BY completed_at LIMIT p_limit FOR NO KEY UPDATE SKIP LOCKED
  ) old_rows;
  PERFORM erase_signature(id) FROM unnest(v_ids) id;
  RETURN coalesce(cardinality(v_ids), 0);
END $$;

CREATE FUNCTION erase_old_documents(p_workspace_id text, p_limit integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_since timestamptz := retained_since(p_workspace_id);
  v_ids text[];
BEGIN
  SELECT array_agg(id ORDER BY blob_id) INTO v_ids FROM (
    SELECT id, blob_id FROM documents
    WHERE workspace_id = p_workspace_id AND created_at < v_since AND blob_id IS NOT NULL
    ORDER BY created_at, id LIMIT p_limit FOR NO KEY UPDATE SKIP LOCKED
  ) old_rows;
  PERFORM erase_document(id) FROM unnest(v_ids) id;
  RETURN coalesce(cardinality(v_ids), 0);
END $$;

CREATE FUNCTION erase_old_verifications(p_workspace_id text, p_limit integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_since timestamptz := retained_since(p_workspace_id);
  v_count integer;
BEGIN
  UPDATE verifications SET sealed_report = NULL, document_name = NULL WHERE id = ANY (ARRAY(
    SELECT id FROM verifications
    WHERE workspace_id = p_workspace_id AND created_at < v_since AND sealed_report IS NOT NULL
    ORDER BY created_at, id LIMIT p_limit FOR NO KEY UPDATE SKIP LOCKED
  ));
  GET DIAGNOSTICS v_count = ROW_COUNT;
  RETURN v_count;
END $$;

CALL pin_plans(
  'survey_retention', 'erase_old_signatures', 'erase_old_documents',
  'erase_old_verifications'
);
