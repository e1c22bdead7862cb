-- True if the organization's own interactive signatures wait for the signer, not for a credential
-- that is held back, or if its codes' PDFs that queued for a thread hold its narrow share.
CREATE OR REPLACE FUNCTION has_own_queue(p_signer signers, p_organization_id text) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM lanes lane WHERE organization_id = p_organization_id AND priority = 'interactive'
      AND signer = p_signer.name AND waiting > 0 AND cardinality(first_ready(lane, 1)) > 0
  ) OR narrow_share(p_signer.capacity) <= (
    SELECT count(*) FROM slots s WHERE signer = p_signer.name AND stalled
      AND (SELECT organization_id FROM signatures WHERE id = s.signature_id) = p_organization_id);
END $$;
