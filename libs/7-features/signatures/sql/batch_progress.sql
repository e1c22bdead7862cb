-- A batch's counts of ended members. It is volatile, so it sees its own statement's writes.
CREATE OR REPLACE FUNCTION batch_progress(p_id text) RETURNS jsonb
LANGUAGE plpgsql STRICT AS $$
BEGIN
  RETURN (
    SELECT jsonb_build_object('done', done, 'failed', failed, 'cancelled', cancelled, 'expired', expired)
    FROM batches WHERE id = p_id);
END $$;

CALL pin_plans('batch_progress');
