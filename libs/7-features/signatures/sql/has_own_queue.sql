-- True if the organization is already queueing for the signer. That is so if it has interactive
-- signatures waiting (other than for a credential on hold), or if one of its signatures with a
-- one-time code holds a costly slot, and there is no room for another.
CREATE OR REPLACE FUNCTION has_own_queue(
  p_signer signers, p_organization_id text, p_costly_share float8
) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM lanes lane WHERE organization_id = p_organization_id AND priority = 'interactive'
      AND signer = p_signer.name AND waiting > 0 AND cardinality(first_ready(lane, 1)) > 0
  ) OR EXISTS (
    SELECT FROM slots s WHERE signer = p_signer.name AND costly_for = p_organization_id
      AND (SELECT lane_id IS NULL FROM signatures WHERE id = s.signature_id)
  ) AND NOT has_costly_room(p_signer, p_organization_id, p_costly_share);
END $$;
