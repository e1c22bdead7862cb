-- Derived, so that every receiver sees one id, however often the event is told or drained.
-- Only a credential has several events.
CREATE OR REPLACE FUNCTION public_event_id(p_event events) RETURNS text
LANGUAGE sql AS $$
  SELECT 'evt_' || left(encode(sha256(convert_to(concat(
    p_event.subject_id, CASE WHEN p_event.type LIKE 'credential.%' THEN p_event.id END
  ), 'UTF8')), 'hex'), 32)
$$;
