-- The trace of a signature, or of a batch.
CREATE OR REPLACE FUNCTION traceparent_of(p_subject_id text) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
  RETURN coalesce(
    (SELECT traceparent FROM signatures WHERE id = p_subject_id),
    (SELECT traceparent FROM signatures WHERE batch_id = p_subject_id LIMIT 1));
END $$;

CALL pin_plans('traceparent_of');
