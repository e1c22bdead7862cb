-- Rolls the whole statement back. Database.query turns it into a StatementRefused.
CREATE OR REPLACE FUNCTION refuse(p_reason text, p_facts jsonb DEFAULT '{}') RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION USING ERRCODE = 'QG000', MESSAGE = p_reason, DETAIL = p_facts::text;
END $$;
