-- True if the organization is already queueing for the signer. That is so if it has interactive
-- signatures waiting (other than for a credential on hold), or if its signatures with one-time
-- codes that had to wait for a PDF thread already hold its narrow share of the slots.
CREATE OR REPLACE FUNCTION has_own_queue(
  p_signer signers, p_organization_id text, p_narrow_share float8
) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM lanes lane WHERE organization_id = p_organization_id AND priority = 'interactive'
      AND signer = p_signer.name AND waiting > 0 AND cardinality(first_ready(lane, 1)) > 0
  ) OR narrow_share(p_signer.capacity, p_narrow_share) <= (
    SELECT count(*) FROM slots s WHERE signer = p_signer.name AND stalled
      AND (SELECT organization_id FROM signatures WHERE id = s.signature_id) = p_organization_id);
END $$;
