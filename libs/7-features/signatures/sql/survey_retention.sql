-- The next workspaces after p_after, and whether each holds something past its retention.
CREATE OR REPLACE FUNCTION survey_retention(p_after text, p_limit integer)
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
       WHERE workspace_id = survey_retention.id AND encrypted_report IS NOT NULL
       ORDER BY created_at, v.id LIMIT 1)
    ) < retained_since(id)) IS TRUE;
    RETURN NEXT;
  END LOOP;
END $$;

CALL pin_plans('survey_retention');
