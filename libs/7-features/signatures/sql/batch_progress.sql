-- A batch's `done` and `failed` counts. It is volatile, so it sees its own statement's writes.
CREATE OR REPLACE FUNCTION batch_progress(p_id text) RETURNS jsonb
LANGUAGE plpgsql STRICT AS $$
BEGIN
  RETURN (SELECT jsonb_build_object('done', done, 'failed', failed) FROM batches WHERE id = p_id);
END $$;

CALL pin_plans('batch_progress');
