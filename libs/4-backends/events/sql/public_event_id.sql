-- The id is derived, so that every receiver sees the same one, however often the event is drained.
-- A subject has one final event, which keeps its id even when it is put in the outbox again.
CREATE OR REPLACE FUNCTION public_event_id(p_event events, p_is_final boolean) RETURNS text
LANGUAGE sql AS $$
  SELECT 'evt_' || left(encode(sha256(convert_to(concat(
    p_event.subject_id, CASE WHEN NOT p_is_final THEN p_event.id END
  ), 'UTF8')), 'hex'), 32)
$$;
